//! What the history adds to an answer: a known error's fix, the answer to a question about the past,
//! and a session's own commands after a compaction.

use mem_core::history::{
    BEARINGS, Failure, Fix, HistoryFilter, Inquiry, Passage, PassageKind, Quotation, Session,
    SessionLog, bearings, error_lines, open_ends, quoted,
};
use mem_core::{Embedding, printable};
use mem_store::{Error, History};

use super::HookRun;
use crate::answer::Answer;

/// The most that the history adds to one injection, of the room that the memories leave.
const MAX_TOKENS: usize = 700;
/// The most sessions that answer one question.
const MAX_HITS: usize = 2;
/// The most tasks that tell of a period.
const MAX_TASKS: usize = 6;
/// The most that tell of a session that is taken up.
const LAST_TASKS: usize = 2;
/// So much of each end of a long output is read.
const OUTPUT_END_BYTES: usize = 16 << 10;

const ANSWERS: &str =
    "These passages may answer the question. The history tool reads on from a turn.";
const TASKS: &str = "The main tasks of that period. The history tool lists them all.";
const OPEN_ENDS: &str =
    "How the session that the user names ended. The history tool reads all of it.";

/// Passages of one session.
type Record = (Session, Vec<Passage>);

pub(super) fn after_failure(run: &HookRun, command: &str, output: &str) -> Answer {
    let mut answer = Answer::default();
    consult(run, &mut answer, |answer| {
        // The history holds them redacted. Only the telling lines are, as neither is shown or kept.
        let [command, error] =
            [printable(command), error_lines(command, &printable(&ends(output)))]
                .map(|text| run.home.engine.redactor().redact(&text).into_owned());
        let Some(failure) = Failure::new(&command, &error) else { return Ok(()) };
        let Some(history) = run.home.history_to_read()? else { return Ok(()) };
        let Some((session, fix)) = history.fix(&run.home.engine, &failure, &others(run))? else {
            return Ok(());
        };
        give(run, answer, Fix::HEADING, &[(session, fix.passages)], failure.signature())
    });
    answer
}

/// `meaning` is the prompt's vector, if that is known.
pub(super) fn at_prompt(
    run: &HookRun,
    (inquiry, history): (Inquiry, History),
    meaning: Option<Embedding>,
    answer: &mut Answer,
) {
    consult(run, answer, |answer| {
        let filter = others(run);
        let (heading, records) = if inquiry.subject.is_some() {
            let (hits, _) =
                history.find(&run.home.engine, &inquiry, meaning.as_ref(), &filter, MAX_HITS)?;
            let strong = hits.into_iter().filter(|hit| !hit.is_weak());
            (ANSWERS, strong.map(|hit| (hit.session, hit.passages)).collect())
        } else {
            (TASKS, tasks(run, &history, &inquiry.narrow(&filter))?)
        };
        let passages = records.iter().flat_map(|(_, passages)| passages);
        give(run, answer, heading, &records, Vec::from_iter(passages.map(|it| &it.text)))
    });
}

/// Where a session stopped, after its last tasks unless a summary has told of those.
pub(super) fn hand_over(
    run: &HookRun,
    history: &History,
    session: Session,
    has_summary: bool,
    answer: &mut Answer,
) {
    consult(run, answer, |answer| {
        let passages = history.passages(&session.id, 0..=u32::MAX)?;
        let mut log = SessionLog::new(&run.cx, session, &passages);
        log.tasks.drain(..log.tasks.len().saturating_sub(if has_summary { 0 } else { LAST_TASKS }));
        let passages = [log.passages(), open_ends(&passages)].concat();
        let matter = (OPEN_ENDS, log.session.id.clone(), log.session.ended_at);
        give(run, answer, OPEN_ENDS, &[(log.session, passages)], matter)
    });
}

pub(super) fn after_compaction(run: &HookRun, answer: &mut Answer) {
    consult(run, answer, |answer| {
        let Some(history) = run.home.history_to_read()? else { return Ok(()) };
        let id = &run.event.session_id;
        let is_here = |session: &Session| run.cx.scopes().contains(Some(&session.project.id));
        let Some(session) = history.session(id)?.filter(is_here) else { return Ok(()) };
        give(run, answer, BEARINGS, &[(session, bearings(&history.commands(id)?))], BEARINGS)
    });
}

/// Lets `add` add to an answer that is safe with the client already, whatever becomes of the history.
fn consult(run: &HookRun, answer: &mut Answer, add: impl FnOnce(&mut Answer) -> Result<(), Error>) {
    if run.home.config.recall.inject && run.home.is_history_on() {
        run.outlet.offer(answer);
        let added = add(answer);
        answer.note_failure(added);
    }
}

/// Quotes `records` after the memories, unless this context has been told of the same `matter`.
fn give(
    run: &HookRun,
    answer: &mut Answer,
    heading: &str,
    records: &[Record],
    matter: impl std::hash::Hash,
) -> Result<(), Error> {
    let HookRun { home, cx, .. } = run;
    let mut cx = cx.clone();
    cx.max_length = cx.max_length.saturating_sub(cx.length_of(&answer.context.text));
    let room = home.config.recall.max_tokens.saturating_sub(answer.context.tokens).min(MAX_TOKENS);
    let quotations =
        records.iter().map(|(session, passages)| Quotation { session, remark: "", passages });
    let record = quoted(&cx, heading, &Vec::from_iter(quotations), room);
    if !record.text.is_empty() && home.state.is_news(&cx, run.subagent(), matter, record.tokens)? {
        answer.context.append(record);
        answer.quoted.extend(records.iter().map(|(session, _)| session.clone()));
    }
    Ok(())
}

/// The main tasks of the latest sessions that meet `filter`, oldest first.
fn tasks(run: &HookRun, history: &History, filter: &HistoryFilter) -> Result<Vec<Record>, Error> {
    let logs = history.log(&run.home.engine, &run.cx, filter, MAX_TASKS)?;
    let each = MAX_TASKS / logs.len().max(1);
    let record = |mut log: SessionLog| {
        log.keep_main_tasks(each);
        let mut passages = log.passages();
        // Their files would take the room of the later tasks.
        passages.retain(|passage| passage.kind != PassageKind::File);
        (log.session, passages)
    };
    Ok(logs.into_iter().rev().map(record).collect())
}

/// The other sessions of this project.
pub(super) fn others(run: &HookRun) -> HistoryFilter {
    HistoryFilter { except: run.cx.session.clone(), ..HistoryFilter::new(run.cx.scopes()) }
}

fn ends(output: &str) -> String {
    let (start, rest) = output.as_bytes().split_at(output.len().min(OUTPUT_END_BYTES));
    let end = &rest[rest.len().saturating_sub(OUTPUT_END_BYTES)..];
    String::from_utf8_lossy(&[start, end].concat()).into_owned()
}
