//! `forget`: archives a memory that is in sight. Only a person erases.

use mem_core::Error;

use super::arguments::Arguments;
use crate::error::Failure;
use crate::visit::Visit;

pub(super) fn call(visit: &mut Visit<'_>, mut arguments: Arguments) -> Result<String, Failure> {
    let given = arguments.required("id")?;
    arguments.finish()?;
    let memory = visit.home.engine.find(&given)?;
    let id = &memory.id;
    if !visit.cx.scopes().contains(memory.scope.project_id()) {
        return Err(Error::OtherProject(memory.id).into());
    }
    if !memory.is_active() {
        return Ok(format!("{id} is {} already. `mem delete {id}` erases it.", memory.status));
    }
    let why = Some("a model asked to forget it");
    visit.home.engine.archive(&visit.cx, std::slice::from_ref(id), why)?;
    Ok(format!(
        "Archived {id}. The user can bring it back with `mem restore {id}`, or erase it with `mem delete {id}`."
    ))
}
