//! A prompt that is one of mem's commands. The program answers it, and the model never sees it.

use std::io::{self, Read};
use std::process::{Command, Stdio};

use super::deadline::Outlet;
use crate::clients::{self, Client};
use crate::command;
use crate::event::{Event, EventKind};
use crate::host::Host;
use crate::install::is_persons_command;

const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const MAX_LINES: usize = 60;
/// Of the client's limit, the room for the lines around the output.
const FRAME_UNITS: usize = 200;

/// Answers the event if it is such a prompt, and returns the command's name.
pub(super) fn answer(outlet: &Outlet, host: &Host) -> Option<&'static str> {
    let event = outlet.event;
    let EventKind::Prompt { sent, typed } = &event.kind else { return None };
    let client: Client = event.client.parse().ok()?;
    let commands = client.descriptor().commands?;
    let entered = outlet.protocol.command_text(sent, typed.as_deref())?;
    let (command, text) = command::parse(entered, commands.prefix)?;
    let root = host.start.as_deref().unwrap_or(&event.cwd);
    if !is_typed(event, sent) || is_persons_command(client, &host.places, root, command.name) {
        return None;
    }
    let (name, room) = (command.name, event.max_units - FRAME_UNITS);
    let mut program = Command::new(&host.binary);
    // The variables that name another folder may be those of a client around this one.
    if host.start.is_none() {
        program.args(["-C", "."]);
    }
    // The text is one argument, which no shell sees.
    program
        .args(["in-session", "--", &event.session_id, commands.prefix, name, text])
        .current_dir(&event.cwd)
        .envs([("MEM_HOME", &host.environment.home), ("MEM_CACHE", &host.environment.cache)])
        .env_remove("CLICOLOR_FORCE");
    let sequel = move || {
        (commands.reply)(&match run(program) {
            Ok(output) => frame(&output, name, room),
            Err(cause) => format!("mem could not run this: {cause}"),
        })
    };
    let late = format!("mem is taking too long, and may yet finish. In a terminal: mem {name}");
    outlet.offer_text((commands.reply)(&late), Some(Box::new(sequel)));
    Some(name)
}

/// A model can write a subagent's brief or schedule a prompt, and must not undo or confirm by that.
fn is_typed(event: &Event, sent: &str) -> bool {
    let earlier = event.transcript.as_deref().map(|it| clients::format_of(it).user_messages(it));
    let is_scheduled = matches!(earlier, Some(Ok(earlier)) if earlier.is_scheduled(sent));
    event.subagent.is_none() && !is_scheduled
}

/// What it prints on both streams, in order.
fn run(mut program: Command) -> io::Result<String> {
    let (output, input) = io::pipe()?;
    let mut child =
        program.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input).spawn()?;
    // It holds the pipe's other end open.
    drop(program);
    let printed = mem_store::text::read_lossy(output.take(MAX_OUTPUT_BYTES));
    child.wait().and(printed)
}

/// A client shows the reply as a refusal, so its first line says what it is. A long one loses its
/// middle, as a ranking starts with what matters most and a log ends with it.
fn frame(output: &str, name: &str, room: usize) -> String {
    let mut lines = Vec::from_iter(output.trim_end().lines());
    let head = fitting(lines.iter(), room / 2);
    let tail = lines.len() - fitting(lines[head..].iter().rev(), room / 2);
    let gap = format!("… {} more lines. In a terminal: mem {name}", tail - head);
    lines.splice(head..tail, (head < tail).then_some(&*gap));
    format!("mem answers this itself.\n\n{}", lines.join("\n"))
}

/// How many of `lines` make up half a reply, in `room` UTF-16 units.
fn fitting<'a>(lines: impl Iterator<Item = &'a &'a str>, room: usize) -> usize {
    let left = lines.scan(room, |room, line| {
        room.checked_sub(line.encode_utf16().count() + 1).map(|left| *room = left)
    });
    left.take(MAX_LINES / 2).count()
}
