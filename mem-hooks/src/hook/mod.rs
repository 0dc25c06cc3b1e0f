//! Handling one event from Claude Code. Whatever goes wrong, the client gets valid output or none.

mod event;
mod model_save;
mod notice;
mod prompt;
mod receipt;
mod reply;
mod start;
mod tool;

use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use event::{Event, Name};
use jiff::Timestamp;
use mem_core::Context;
use mem_store::{Error, Home, Log, Place};
use reply::Reply;

use crate::transcript::Voice;
use crate::worker::{self, Job};
use crate::{Host, json};

const MAX_INPUT_BYTES: u64 = 64 << 20;
/// The most hand edits that a hook indexes before its own work.
const MAX_EDITS: usize = 64;

/// Reads one event from `input`, and returns what to print for the client.
///
/// It returns by the environment's `hook_deadline` even if the work is not done, so exit soon after. Failures go to the log.
pub fn handle(input: impl Read + Send + 'static, host: Host, now: Timestamp) -> Option<String> {
    let (log, deadline) = (Log::new(&host.environment), host.environment.hook_deadline);
    let (sender, receiver) = mpsc::channel();
    let spawned =
        std::thread::Builder::new().spawn(move || sender.send(read_and_answer(input, &host, now)));
    let cause = match spawned.map(|_| receiver.recv_timeout(deadline)) {
        Ok(Ok(output)) => return output,
        Ok(Err(RecvTimeoutError::Timeout)) => "gave up at the deadline".to_owned(),
        Ok(Err(RecvTimeoutError::Disconnected)) => "panicked; please report this".to_owned(),
        Err(cause) => format!("cannot start a thread: {cause}"),
    };
    log.record(now, "hook", Err(&cause));
    None
}

fn read_and_answer(input: impl Read, host: &Host, now: Timestamp) -> Option<String> {
    let (started, log) = (Instant::now(), Log::new(&host.environment));
    // Other programs run these hooks too, so input that is not ours is no failure.
    let event = read(input)
        .inspect_err(|cause| log.record(now, "hook", Ok(&format!("skipped: {cause}"))))
        .ok()?;
    let name = event.name.as_str()?;
    match answer(&event, host, now) {
        Ok(reply) => {
            let outcome = format!("{} in {} ms", reply.outcome(), started.elapsed().as_millis());
            log.record(now, name, reply.failure.as_deref().map_or(Ok(&outcome), Err));
            reply.render(name)
        }
        Err(cause) => {
            let cause = cause.to_string();
            let reply = notice::failure(&event, host, &cause, &log);
            log.record(now, name, Err(&cause));
            reply.render(name)
        }
    }
}

/// The reason for a refusal never quotes the input, which may hold a prompt.
fn read(input: impl Read) -> Result<Event, String> {
    let mut bytes = Vec::new();
    input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err("the input is over 64 MiB".to_owned());
    }
    json::from_slice(&bytes).map_err(|cause| {
        format!("the input is not a Claude Code event (at column {})", cause.column())
    })
}

fn answer(event: &Event, host: &Host, now: Timestamp) -> Result<Reply, Error> {
    if host.environment.off {
        return Ok(exclude(event, host, now));
    }
    let handler = match event.name {
        Name::SessionStart => start::session,
        Name::SubagentStart => start::subagent,
        Name::UserPromptSubmit => prompt::submit,
        Name::PreToolUse => tool::before,
        Name::PostToolUse => model_save::after,
        Name::Stop | Name::SubagentStop | Name::PreCompact | Name::SessionEnd => {
            let mut reply = Reply::default();
            reply.note_failure(worker::wake(host, &job(event, host)));
            return Ok(reply);
        }
        Name::Other => return Ok(Reply::default()),
    };
    let mut home = Home::open_in_a_hurry(&host.environment)?;
    let place = home.locate_session(&event.cwd, host.start.as_deref().unwrap_or(&event.cwd))?;
    if place.ignored {
        return Ok(Reply::default());
    }
    let mut cx = home.context(Some(&place), now);
    cx.session = Some(event.session_id.clone());
    // Reading goes on without them if the store cannot be written now.
    let absorbed = home.engine.absorb_edits(&cx, MAX_EDITS);
    let mut reply = handler(&mut Call { event, host, home, place, cx })?;
    reply.note_failure(absorbed);
    Ok(reply)
}

/// Keeps the session out of every scan. If the store is out of reach, the next scan does that first.
fn exclude(event: &Event, host: &Host, now: Timestamp) -> Reply {
    let excluded = Home::open_in_a_hurry(&host.environment).and_then(|mut home| {
        Ok(home.engine.exclude_session(&home.context(None, now), &event.session_id)?)
    });
    let mut reply = Reply::default();
    if excluded.is_err() {
        let job = Job { excluded: Some(event.session_id.clone()), ..job(event, host) };
        reply.note_failure(job.queue(host));
    }
    reply.note_failure(excluded);
    reply
}

/// The event's session, as the worker is told of it.
fn job(event: &Event, host: &Host) -> Job {
    Job {
        transcript: event.transcript_path.clone().filter(|path| path.is_absolute()),
        folder: host.start.clone().unwrap_or_else(|| event.cwd.clone()),
        is_closing: matches!(event.name, Name::PreCompact | Name::SessionEnd),
        excluded: None,
    }
}

/// One event, with the home open and the project known.
struct Call<'a> {
    event: &'a Event,
    host: &'a Host,
    home: Home,
    place: Place,
    cx: Context,
}

impl Call<'_> {
    /// The subagent in whose context the event happens.
    fn agent(&self) -> Option<&str> {
        self.event.agent_id.as_deref()
    }

    /// Whether a script wrote the prompts, and the person has not said to take them as their own.
    fn is_scripted(&self) -> bool {
        self.host.headless && !self.home.config.capture.headless
    }

    /// What the person has said so far.
    fn voice(&self) -> std::io::Result<Voice> {
        self.event.transcript_path.as_deref().map_or_else(|| Ok(Voice::default()), Voice::read)
    }
}
