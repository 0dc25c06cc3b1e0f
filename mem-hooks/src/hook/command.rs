//! A prompt that is one of mem's commands. The program answers it, and the model never sees it.

use std::io::{self, Read};
use std::process::{self, Stdio};
use std::time::Duration;

use super::deadline::Outlet;
use crate::clients::{self, Client, Commands};
use crate::command::{self, Command};
use crate::event::{Event, EventKind};
use crate::host::Host;
use crate::install::is_persons_command;

/// The person waits for this, and not for the model. Clients stop a hook after 5 seconds.
const PATIENCE: Duration = Duration::from_secs(4);
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const MAX_LINES: usize = 60;
/// Of the client's limit, the room for the lines around the output.
const FRAME_UNITS: usize = 200;

/// Answers the event if it is such a prompt, and returns the command's name.
pub(super) fn answer(outlet: &Outlet, host: &Host) -> Option<&'static str> {
    let event = outlet.event;
    let EventKind::Prompt { sent, .. } = &event.kind else { return None };
    let client: Client = event.client.parse().ok()?;
    let commands = client.descriptor().commands?;
    let (command, text) = command::parse(sent, commands.prefix)?;
    let root = host.start.as_deref().unwrap_or(&event.cwd);
    if !is_typed(event, sent) || is_persons_command(client, &host.places, root, command.name) {
        return None;
    }
    let name = command.name;
    let reply = |text: &str| outlet.offer_text((commands.reply)(text), PATIENCE);
    reply(&format!("mem is taking too long, and may yet finish. In a terminal: mem {name}"));
    reply(&match run(host, event, commands, command, text) {
        Ok(output) => frame(&output, name, event.max_units - FRAME_UNITS),
        Err(cause) => format!("mem could not run this: {cause}"),
    });
    Some(name)
}

/// A model can write a subagent's brief or schedule a prompt, and must not undo or confirm by that.
fn is_typed(event: &Event, sent: &str) -> bool {
    let earlier = event.transcript.as_deref().map(|it| clients::format_of(it).user_messages(it));
    let is_scheduled = matches!(earlier, Some(Ok(earlier)) if earlier.is_scheduled(sent));
    event.subagent.is_none() && !is_scheduled
}

/// What it prints on both streams. The text is one argument, which no shell sees.
fn run(
    host: &Host,
    event: &Event,
    commands: &Commands,
    command: &Command,
    text: &str,
) -> io::Result<String> {
    let (output, input) = io::pipe()?;
    let mut child = process::Command::new(&host.binary)
        .args(["in-session", "--", &event.session_id, commands.prefix, command.name, text])
        .current_dir(&event.cwd)
        .envs([("MEM_HOME", &host.environment.home), ("MEM_CACHE", &host.environment.cache)])
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::null())
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    let printed = mem_store::text::read_lossy(output.take(MAX_OUTPUT_BYTES));
    child.wait().and(printed)
}

/// A client shows the reply as a refusal, so its first line says what it is.
fn frame(output: &str, name: &str, mut room: usize) -> String {
    let lines = Vec::from_iter(output.trim_end().lines());
    let fits = |line: &&&str| {
        let left = room.checked_sub(line.encode_utf16().count() + 1);
        left.inspect(|&left| room = left).is_some()
    };
    let shown = lines.iter().take(MAX_LINES).take_while(fits).count();
    let rest = match lines.len() - shown {
        0 => String::new(),
        more => format!("\n… and {more} more lines. In a terminal: mem {name}"),
    };
    format!("mem answers this itself.\n\n{}{rest}", lines[..shown].join("\n"))
}
