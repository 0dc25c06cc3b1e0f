//! The one line for a client's status line. It writes nothing, loads no model and never shows a cause.

use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::store::Filter;
use mem_core::{Project, Scopes};
use mem_store::{Error, Home};
use serde::Deserialize;

use super::Language::{self, Chinese, English};
use super::deadline::await_output;
use crate::host::Host;

const OFF: &str = "off in this session";

/// What Claude Code writes to the command of its status line, as far as it matters here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    session_id: String,
    cwd: Option<PathBuf>,
    workspace: Workspace,
}

#[derive(Default, Deserialize)]
struct Workspace {
    project_dir: Option<PathBuf>,
}

/// The line for the session that `input` describes, or else for `folder`. It returns at the
/// environment's `hook_deadline` with as much as is known by then, so exit soon after.
pub fn status_line(
    input: impl Read + Send + 'static,
    host: Host,
    folder: PathBuf,
    now: Timestamp,
) -> String {
    let (line, _) = await_output(host.environment.hook_deadline, move |sender| {
        let offer = |line: &str| drop(sender.send(Some(Some(line.to_owned()))));
        let bytes = super::read(input).unwrap_or_default();
        let input = crate::json::from_slice(&bytes).unwrap_or_default();
        if describe(input, &host, &folder, now, offer).is_err() {
            offer("not working (see: mem status)");
        }
    });
    format!("mem: {}", line.as_deref().unwrap_or("…"))
}

fn describe(
    input: Input,
    host: &Host,
    folder: &Path,
    now: Timestamp,
    offer: impl Fn(&str),
) -> Result<(), Error> {
    let Some(mut home) = Home::open_to_read(&host.environment)? else {
        offer(if host.environment.off { OFF } else { "not started yet" });
        return Ok(());
    };
    let folder = input.cwd.as_deref().unwrap_or(folder);
    let place =
        home.locate_session(folder, input.workspace.project_dir.as_deref().unwrap_or(folder))?;
    let cx = home.context(Some(&place), now);
    let language = Language::of(&home, &cx);
    if host.environment.off || home.engine.is_switched_off(&input.session_id)? {
        offer(language.pick(OFF, "本次会话已关闭"));
        return Ok(());
    }
    if place.ignored {
        offer(language.pick("off in this project", "本项目已关闭"));
        return Ok(());
    }
    let count = |project| home.engine.count(&Filter::new(Scopes::Only(vec![project])));
    let (here, global) = (count(Some(place.project.id.clone()))?, count(None)?);
    let counts = match language {
        English => format!("{here} in this project · {global} global"),
        Chinese => format!("本项目 {here} 条 · 全局 {global} 条"),
    };
    // The review reads every memory in sight, which in a large store may outlast the deadline.
    offer(&counts);
    // A bare name stands for a file in any folder, and there is no time to search for it.
    let is_gone = |_: &Project, path: &str| path.contains('/') && !place.root.join(path).exists();
    match (home.engine.review(&cx.scopes(), is_gone)?.len(), language) {
        (0, _) => {}
        (open, English) => offer(&format!("{counts} · {open} to review")),
        (open, Chinese) => offer(&format!("{counts} · {open} 条待确认")),
    }
    Ok(())
}
