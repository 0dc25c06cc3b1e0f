//! `forget`: archives a memory that is in sight. Only a person erases.

use mem_core::Error;

use super::arguments::ToolArguments;
use crate::error::Reply;
use crate::request::McpRequest;

pub(super) fn call(request: &mut McpRequest<'_>, mut arguments: ToolArguments) -> Reply {
    let given = arguments.required("id")?;
    arguments.finish()?;
    let memory = request.home.engine.find(&given)?;
    let id = &memory.id;
    if !request.cx.scopes().contains(memory.scope.project_id()) {
        return Err(Error::OtherProject(memory.id).into());
    }
    if !memory.is_active() {
        return Ok(format!("{id} is {} already. `mem delete {id}` erases it.", memory.status));
    }
    let why = Some("a model asked to forget it");
    request.home.engine.archive(&request.cx, std::slice::from_ref(id), why)?;
    Ok(format!(
        "Archived {id}. The user can bring it back with `mem restore {id}`, or erase it with `mem delete {id}`."
    ))
}
