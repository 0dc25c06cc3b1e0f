//! Handling one event from a client. Whatever goes wrong, the client gets valid output or none.

mod command;
mod deadline;
mod hand_over;
mod history;
mod language;
mod model_save;
mod notice;
mod off;
mod overdue;
mod plugin;
mod prompt;
mod receipt;
mod start;
mod status_line;
mod tool;

use std::io::{self, Read};
use std::sync::mpsc::Sender;
use std::time::Instant;

use jiff::Timestamp;
use mem_core::{Context, Injection};
use mem_store::{Channel, Error, Home, Log, Place, text};

use self::deadline::{Outlet, Output, await_output};
use self::language::Language;
pub use self::status_line::status_line;
use crate::answer::Answer;
use crate::clients;
use crate::event::{Event, EventKind, StartReason};
use crate::host::Host;
use crate::transcript::UserMessages;
use crate::worker::QueuedSession;

const MAX_INPUT_BYTES: u64 = 64 << 20;
/// The most hand edits that a hook indexes before its own work.
const MAX_EDITS: usize = 64;
/// Of the client's limit, the room for mem's own words beside the memories.
const ADVICE_UNITS: usize = 400;

type Handler<'a> = dyn Fn(&mut HookRun) -> Result<Answer, Error> + 'a;

/// Reads one event from `input`, and returns what to print for the client.
///
/// It returns at the environment's `hook_deadline` even if the work is not done, with what it can say
/// by then, so exit soon after. Failures go to the log.
pub fn handle(input: impl Read + Send + 'static, host: Host, now: Timestamp) -> Option<String> {
    let environment = host.environment.clone();
    let (output, finished): (Output, _) = await_output(environment.hook_deadline, move |sender| {
        read_and_answer(input, &host, now, sender);
    });
    if let Err(cause) = finished {
        Log::new(&environment).record(now, "hook", Err(&cause));
    }
    output.deliver(environment)
}

fn read_and_answer(input: impl Read, host: &Host, now: Timestamp, sender: &Sender<Option<Output>>) {
    let (started, log) = (Instant::now(), Log::new(&host.environment));
    let input = read(input).inspect(|input| deadline::begin_with(clients::silence(input), sender));
    let parsed = input.and_then(|input| Ok((clients::parse(&input)?, input)));
    let ((mut event, protocol), input) = match parsed {
        Ok((Some(parsed), input)) => (parsed, input),
        Ok((None, _)) => return,
        // Other programs run these hooks too, so input that is not ours is no failure.
        Err(cause) => return log.record(now, "hook", Ok(&format!("skipped: {cause}"))),
    };
    let find_transcript = || protocol.find_transcript(&host.places, &event.session_id);
    event.transcript = event.transcript.or_else(find_transcript);
    let outlet = Outlet { event: &event, protocol, sender };
    let host = &host.at(&event);
    if plugin::settles(&outlet, host, &input) {
        return;
    }
    let timed = |what| format!("{what} in {} ms ({})", started.elapsed().as_millis(), event.client);
    if let Some(name) = command::answer(&outlet, host) {
        return log.record(now, &event.name, Ok(&timed(format!("answered {name}"))));
    }
    let answer = answer(&outlet, host, now).unwrap_or_else(|cause| {
        let cause = cause.to_string();
        let messages = Vec::from_iter(notice::failure(&event, host, &cause, &log));
        Answer { messages, failure: Some(cause), ..Answer::default() }
    });
    outlet.offer(&answer);
    let outcome = timed(answer.outcome());
    log.record(now, &event.name, answer.failure.as_deref().map_or(Ok(&outcome), Err));
}

fn read(input: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match text::decode(input).take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > MAX_INPUT_BYTES => Err("the input is over 64 MiB".to_owned()),
        read => read.map(|_| bytes).map_err(|cause| cause.to_string()),
    }
}

fn answer(outlet: &Outlet, host: &Host, now: Timestamp) -> Result<Answer, Error> {
    let event = outlet.event;
    if host.environment.off {
        return Ok(exclude(event, host, now));
    }
    if let Some(line) = notice::unfinished(event, host) {
        outlet.offer_with(&Answer::default(), line);
    }
    let handler: &Handler = match &event.kind {
        EventKind::SessionStart(reason) => &|run| start::session(run, *reason),
        // A subagent does not inherit the briefing of its session.
        EventKind::SubagentStart => &|run| start::brief(run, true),
        EventKind::Prompt { sent, typed } => &|run| prompt::submit(run, sent, typed.as_deref()),
        EventKind::BeforeTool(tool) => &|run| tool::before(run, tool),
        EventKind::AfterTool { tool, output } => &|run| tool::after(run, tool, output),
        EventKind::CommandFailed { command, output } => {
            &|run| Ok(tool::after_failure(run, command, output))
        }
        EventKind::TurnEnd | EventKind::BeforeCompaction | EventKind::SessionEnd => {
            let mut answer = Answer::default();
            answer.note_failure(queued(event, host).wake_worker(host));
            return Ok(answer);
        }
    };
    let mut home = Home::open_in_a_hurry(&host.environment)?;
    let place = home.locate_session(&event.cwd, host.start.as_deref().unwrap_or(&event.cwd))?;
    if place.ignored && !off::is_asked(event) {
        return Ok(Answer::default());
    }
    let mut cx = home.context(Some(&place), now);
    cx.counts_bytes = outlet.protocol.counts_bytes();
    cx.session = Some(event.session_id.clone());
    if is_twin(event, &home, &cx) {
        return Ok(Answer::default());
    }
    cx.max_length = event.max_units - ADVICE_UNITS;
    let language = Language::at(event, host, &home, &cx);
    let mut run = HookRun { event, outlet, host, home, place, cx, language };
    let marked = run.mark_session();
    let mut answer = off::answer(&mut run)?.map_or_else(|| run.serve(handler), Ok)?;
    answer.note_failure(marked);
    Ok(answer)
}

/// Whether another of mem's hooks has taken this same event. In doubt, both answer.
fn is_twin(event: &Event, home: &Home, cx: &Context) -> bool {
    // Under an agent's name, the mark outlasts the clearing at a session's start.
    let take = |occurrence| home.state.is_news(cx, Some("hook"), occurrence, 0);
    event.delivery.occurrence.as_ref().is_some_and(|it| matches!(take(it), Ok(false)))
}

/// Keeps the session out of every scan. If the store is out of reach, the next scan does that first.
fn exclude(event: &Event, host: &Host, now: Timestamp) -> Answer {
    let excluded = Home::open_in_a_hurry(&host.environment).and_then(|mut home| {
        Ok(home.engine.exclude_session(&home.context(None, now), &event.session_id)?)
    });
    let mut answer = Answer::default();
    if excluded.is_err() {
        let excluded = Some(event.session_id.clone());
        answer.note_failure(QueuedSession { excluded, ..queued(event, host) }.push(host));
    }
    answer.note_failure(excluded);
    answer
}

/// The event's session, as the worker is told of it.
fn queued(event: &Event, host: &Host) -> QueuedSession {
    QueuedSession {
        transcript: event.transcript.clone().filter(|path| path.is_absolute()),
        folder: host.start.clone().unwrap_or_else(|| event.cwd.clone()),
        is_closing: matches!(event.kind, EventKind::BeforeCompaction | EventKind::SessionEnd),
        excluded: None,
    }
}

/// One event, with the home open and the project known.
struct HookRun<'a> {
    event: &'a Event,
    outlet: &'a Outlet<'a>,
    host: &'a Host,
    home: Home,
    place: Place,
    cx: Context,
    language: Language,
}

impl HookRun<'_> {
    /// What `handler` answers, with a line for the person on what that gives the model.
    fn serve(&mut self, handler: &Handler) -> Result<Answer, Error> {
        // Reading goes on without them if the store cannot be written now.
        let absorbed = self.home.engine.absorb_edits(&self.cx, MAX_EDITS);
        let mut answer = handler(self)?;
        answer.note_failure(absorbed);
        answer.messages.extend(receipt::pause(self.language, &answer));
        let line = receipt::injection(self.language, &self.cx, &self.event.kind, &answer);
        self.report(&mut answer, line);
        Ok(answer)
    }

    /// Notes which session is at work, as most clients do not tell the MCP server.
    fn mark_session(&self) -> Result<(), Error> {
        let (Event { kind, client, session_id, .. }, state) = (self.event, &self.home.state);
        if matches!(kind, EventKind::SessionStart(reason) if !matches!(reason, StartReason::New)) {
            state.mark_switched(client, &self.place.project.id, self.cx.now)?;
        }
        state.mark_heard(client, &self.place.project.id, session_id, self.cx.now)
    }

    /// Tells the person of something that went as it should, unless they want quiet.
    fn report(&self, answer: &mut Answer, lines: impl IntoIterator<Item = String>) {
        if !self.home.config.notices.quiet {
            answer.messages.extend(lines);
        }
    }

    fn subagent(&self) -> Option<&str> {
        self.event.subagent.as_deref()
    }

    /// Whether a script wrote the prompts, and the person has not said to take them as their own.
    fn is_scripted(&self) -> bool {
        self.host.headless && !self.home.config.capture.headless
    }

    /// What the person has said so far.
    fn user_messages(&self) -> io::Result<UserMessages> {
        let read = |path| clients::format_of(path).user_messages(path);
        self.event.transcript.as_deref().map_or_else(|| Ok(UserMessages::default()), read)
    }

    /// Puts `context` in the answer, and records that the model has had it.
    fn give(&self, answer: &mut Answer, channel: Channel, context: Injection) {
        answer.note_failure(self.home.state.record(&self.cx, self.subagent(), channel, &context));
        (answer.context, answer.is_briefing) = (context, channel == Channel::Briefing);
    }
}
