//! `history`: passages of past sessions, one turn in full, or an account of the work.

use mem_core::Scopes;
use mem_core::history::{
    HistoryFilter, HistoryHit, Passage, Quotation, Session, SessionLog, quoted, some_files,
};
use mem_store::{Findings, History, changed_since};

use super::arguments::{ToolArguments, wrong};
use crate::error::{Reply, RequestError};
use crate::request::McpRequest;

const MAX_HITS: usize = 5;
const MAX_LOGGED: usize = 20;
/// The passages of an answer, each with its date and kind, stay within this.
const MAX_BYTES: usize = 14_000;
const PASSAGE_FRAME: usize = 40;
const READ_ON: &str = "To read on, call history with a session and a turn.";

pub(super) fn call(request: &mut McpRequest<'_>, mut arguments: ToolArguments) -> Reply {
    let history = request.home.history()?.ok_or(RequestError::NoHistory)?;
    let query = arguments.optional::<String>("query")?;
    let session = arguments.optional::<String>("session")?;
    let turn = arguments.optional::<u32>("turn")?;
    let mut filter = HistoryFilter::new(request.cx.scopes());
    filter.file = arguments.optional::<String>("file")?.map(|file| request.relative(&file));
    let mut period = |name| {
        let parse =
            |text: String| request.cx.parse_period(&text).map_err(|cause| wrong(name, cause));
        arguments.optional(name)?.map(parse).transpose()
    };
    filter.since = period("since")?.map(|period| period.start);
    filter.until = period("until")?.map(|period| period.end);
    if arguments.optional("all_projects")?.unwrap_or(false) {
        filter.scopes =
            Scopes::Only(request.projects()?.into_iter().map(|it| Some(it.id)).collect());
    } else if request.cx.project.is_none() {
        return Err(wrong("project", "missing, and every session belongs to one"));
    }
    arguments.finish()?;
    request.cx.max_length = 2 * MAX_BYTES;

    if let Some(name) = session {
        return read(request, &history, find(request, &history, &name, &filter.scopes)?, turn);
    }
    if turn.is_some() {
        return Err(wrong("session", "missing, and a `turn` needs one"));
    }
    if query.is_none() && !filter.is_narrow() {
        return Err(wrong(
            "query",
            "missing or empty, and there is no `session`, `file` or `since`",
        ));
    }
    filter.except = request.session.clone();
    let (engine, query) = (&request.home.engine, query.unwrap_or_default());
    let text =
        match history.answer(engine, &request.cx, &query, &filter, MAX_HITS, MAX_LOGGED + 1)? {
            Findings::Sessions { hits, is_widened } => {
                matches(request, &history, &hits, is_widened)?
            }
            Findings::Log(logs) => account(request, &logs),
        };
    if text.is_empty() {
        return Ok("No past session matches. Try other words, or fewer conditions.".to_owned());
    }
    Ok(format!("{text}\n{READ_ON}"))
}

fn matches(
    request: &McpRequest<'_>,
    history: &History,
    hits: &[HistoryHit],
    is_widened: bool,
) -> Reply {
    let user_home = &request.home.environment.user_home;
    let changed = changed_since(history, hits, request.place.as_ref(), user_home)?;
    let remarks = Vec::from_iter(hits.iter().zip(&changed).map(|(hit, changed)| {
        let weak = if hit.is_weak() { "A weak match, which may hold no answer. " } else { "" };
        match some_files(changed, 200) {
            files if files.is_empty() => weak.to_owned(),
            files => format!("{weak}Changed since: {files}."),
        }
    }));
    let quotations = Vec::from_iter(hits.iter().zip(&remarks).map(|(hit, remark)| Quotation {
        session: &hit.session,
        remark,
        passages: &hit.passages,
    }));
    let heading = match is_widened {
        true => "Nothing fits in the period named, so these are from any time. Best match first.",
        false => "Best match first.",
    };
    let mut text = quoted(&request.cx, heading, &quotations, usize::MAX).text;
    if !text.is_empty()
        && (request.home.engine.local_embedder().is_none() || history.unembedded()? > 0)
    {
        text += "\nSome sessions were matched by keywords only, so other words may find more.";
    }
    Ok(text)
}

fn account(request: &McpRequest<'_>, logs: &[SessionLog]) -> String {
    let (mut shown, mut room, mut is_whole) = (Vec::new(), MAX_BYTES, logs.len() <= MAX_LOGGED);
    for log in logs.iter().take(MAX_LOGGED) {
        let mut passages = log.passages();
        is_whole &= shorten(&mut passages, room) == 0;
        room -= passages.iter().map(size).sum::<usize>();
        shown.push((&log.session, passages));
    }
    let quotations = Vec::from_iter(shown.iter().map(|(session, passages)| Quotation {
        session,
        remark: "",
        passages,
    }));
    let heading = "Each task, its outcome and its files. The latest session is first.";
    let text = quoted(&request.cx, heading, &quotations, usize::MAX).text;
    if is_whole {
        text
    } else {
        text + "\nSome tasks are left out; narrow by since, until or file."
    }
}

/// A session outside `scopes` is as unknown as one that does not exist.
fn find(
    request: &McpRequest<'_>,
    history: &History,
    name: &str,
    scopes: &Scopes,
) -> Result<Session, RequestError> {
    let mut found = Vec::new();
    for session in history.sessions_meant(name.trim())? {
        // Its project may have been merged into another.
        let project = request.home.engine.project_by_id(&session.project.id)?;
        let is_in_sight = scopes.contains(Some(&project.as_ref().unwrap_or(&session.project).id));
        found.extend(is_in_sight.then_some(session));
    }
    match <[Session; 1]>::try_from(found) {
        Ok([session]) => Ok(session),
        Err(found) if found.is_empty() => Err(wrong("session", "none in this project has that id")),
        Err(_) => Err(wrong("session", "several ids start so; give all of it")),
    }
}

fn read(request: &McpRequest<'_>, history: &History, session: Session, turn: Option<u32>) -> Reply {
    let mut passages =
        history.passages(&session.id, turn.map_or(0..=u32::MAX, |turn| turn..=turn))?;
    let mut remark = format!("Its last turn is {}.", session.turns);
    if passages.is_empty() {
        return Err(wrong("turn", format!("not in the history; the last is {}", session.turns)));
    }
    if turn.is_none() && passages.iter().map(size).sum::<usize>() > MAX_BYTES {
        let outline = SessionLog::new(&request.cx, session.clone(), &passages).passages();
        if !outline.is_empty() {
            passages = outline;
            remark += " It is long, so these are its tasks; give a turn to read one.";
        }
    }
    if let left_out @ 1.. = shorten(&mut passages, MAX_BYTES) {
        remark += &format!(" {left_out} passages in the middle are left out.");
    }
    let quotation = Quotation { session: &session, remark: &remark, passages: &passages };
    Ok(quoted(&request.cx, "In order.", &[quotation], usize::MAX).text)
}

/// Drops passages until the rest fit, and returns how many. What was asked and how it ended stay longest.
fn shorten(passages: &mut Vec<Passage>, room: usize) -> usize {
    let (count, mut total) = (passages.len(), passages.iter().map(size).sum::<usize>());
    while total > room {
        total -= size(&passages.remove(passages.len() / 3));
    }
    count - passages.len()
}

fn size(passage: &Passage) -> usize {
    passage.text.len() + PASSAGE_FRAME
}
