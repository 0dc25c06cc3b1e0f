//! Whether hooks and scans really happen, judged from the log and the transcripts.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use mem_hooks::install::{Client, Wiring};
use mem_hooks::worker::{self, Backlog};
use mem_hooks::{Host, logged_client, unheard_sessions_of};
use mem_store::{Home, Log, LogLine, Queue};

use super::check::{Check, Level};
use super::repair::Repair;
use crate::view;

/// A prompt is written to its transcript a moment after its hook began.
const HOOK_LAG: SignedDuration = SignedDuration::from_secs(10);
/// A worker that was woken this long ago has started, or never will.
const WORKER_LAG: SignedDuration = SignedDuration::from_secs(60);
/// What failed this long ago and was never tried again is history.
const STALE_ERROR: SignedDuration = SignedDuration::from_hours(7 * 24);

const WAKES_WORKER: &[&str] = &["Stop", "SubagentStop", "PreCompact", "SessionEnd"];
/// The names in the log that do the same work, so that a success of one clears an error of another.
/// `hook` is one that ran out of time, which a prompt's is the likeliest to do.
const SAME_WORK: [&[&str]; 4] = [
    &["SessionStart", "SubagentStart"],
    &["UserPromptSubmit", "hook"],
    &["PreToolUse", "PostToolUse", "PostToolUseFailure"],
    WAKES_WORKER,
];
/// Marks the errors whose cause another link has just tested afresh, and reports if it is still there.
const TESTED_AFRESH: [&str; 6] = [
    "config.toml",
    "cannot embed",
    "the model file",
    " is damaged",
    " has format ",
    "writable for you",
];

pub(super) fn check(host: &Host, home: Option<&Home>, hooked: &[(Client, Wiring)]) -> Vec<Check> {
    let (log, now) = (Log::new(&host.environment), Timestamp::now());
    let lines = log.history();
    let mut checks = hooks(host, hooked, &lines, now);
    checks.extend(home.map(|home| match worker::backlog(home) {
        Ok(backlog) => scan(host, &backlog, &lines, now),
        Err(cause) => Check::failure("scan", cause),
    }));
    checks.extend(errors(&log, &lines, now));
    checks
}

/// Each client whose sessions go by with no hook, or else when the last one ran.
fn hooks(
    host: &Host,
    hooked: &[(Client, Wiring)],
    lines: &[LogLine],
    now: Timestamp,
) -> Vec<Check> {
    let describe = |last: Option<&LogLine>| {
        last.map_or("none has run yet".to_owned(), |line| {
            format!("the last was {}, {}", line.what, ago(line.at, now))
        })
    };
    let unheard = |(client, wiring): &(Client, Wiring)| {
        let last = last_hook(lines, |logged| logged == *client);
        let heard = last.and_then(|line| line.at.checked_add(HOOK_LAG).ok());
        let unheard = unheard_sessions_of(*client, host, heard.max(wiring.changed).unwrap_or(now));
        let (title, sessions) = (client.title(), view::count(unheard.len(), "session"));
        let detail =
            format!("{sessions} ran in which no hook fired, in {title}; {}", describe(last));
        let step = client.next_step().unwrap_or("Trust the folder, and look at /hooks there.");
        let remedy = format!("restart {title} with this shell's MEM_HOME. {step}");
        (!unheard.is_empty())
            .then(|| Check::broken("hooks", detail, remedy).repair(Repair::Scan(unheard)))
    };
    let (mut checks, last) =
        (Vec::from_iter(hooked.iter().filter_map(unheard)), last_hook(lines, |_| true));
    if checks.is_empty() && (last.is_some() || !hooked.is_empty()) {
        checks.push(Check::ok("hooks", describe(last)));
    }
    checks
}

/// A failure's line names no client, and nor does an earlier release's, so those count for any.
fn last_hook(lines: &[LogLine], is_wanted: impl Fn(Client) -> bool) -> Option<&LogLine> {
    lines.iter().rfind(|line| {
        logged_client(line).map_or_else(|| line.what.starts_with(char::is_uppercase), &is_wanted)
    })
}

fn scan(host: &Host, backlog: &Backlog, lines: &[LogLine], now: Timestamp) -> Check {
    let Backlog { last_scan, queued, unread, .. } = *backlog;
    let since = || lines.iter().rev().filter(|line| Some(line.at) > last_scan);
    let state =
        last_scan.map_or("none yet".to_owned(), |at| format!("the last was {}", ago(at, now)));
    let waiting = format!("{} unread, {queued} queued", view::count(unread, "transcript"));

    let crash = since().find(|line| line.what == "scan" && line.failed).map(|line| &line.detail);
    let was_woken = since().any(|line| {
        WAKES_WORKER.contains(&&*line.what) && now.duration_since(line.at) > WORKER_LAG
    });
    let is_idle = || Queue::new(&host.environment).try_lock().is_ok_and(|lock| lock.is_some());
    let check = match crash.or(backlog.failure.as_ref()) {
        Some(cause) => {
            Check::broken("scan", format!("the last one failed: {cause}"), "run `mem scan`")
                .at(if is_tested_afresh(cause) { Level::Note } else { Level::Broken })
        }
        None if queued + unread == 0 => return Check::ok("scan", state + "; nothing waits"),
        None if was_woken && is_idle() => {
            let detail = format!("the worker was woken but did not finish: {waiting}");
            Check::broken("scan", detail, "run `mem scan`")
        }
        // This is how things stand during any turn.
        None => Check::ok("scan", format!("{state}; {waiting}")),
    };
    check.repair(Repair::Scan(Vec::new()))
}

/// The errors that nothing has cleared, or else the last one.
fn errors(log: &Log, lines: &[LogLine], now: Timestamp) -> Vec<Check> {
    let describe =
        |line: &LogLine| format!("{}, {}: {}", line.what, ago(line.at, now), line.detail);
    let mut latest = BTreeMap::new();
    // The scan has its own link, and the MCP server logs no successes but tells the model of a failure.
    for line in lines.iter().filter(|line| !["scan", "mcp"].contains(&&*line.what)) {
        let work = SAME_WORK.iter().find(|names| names.contains(&&*line.what));
        // Which of another client's events is the prompt is not known here, so any will do.
        if work.is_none() && logged_client(line).is_some() {
            latest.retain(|_, earlier: &mut &LogLine| earlier.what != "hook");
        }
        // Input from another program is skipped under this name, which proves nothing.
        if line.failed || line.what != "hook" {
            latest.insert(work.map_or(&*line.what, |names| names[0]), line);
        }
    }
    let standing = latest.into_values().filter(|line| {
        line.failed && now.duration_since(line.at) < STALE_ERROR && !is_tested_afresh(&line.detail)
    });
    let path = log.path().display();
    let remedy = format!("this clears when it next succeeds, so try a new session; see {path}");
    let standing: Vec<_> =
        standing.map(|line| Check::broken("errors", describe(line), &remedy)).collect();
    match lines.iter().rfind(|line| line.failed) {
        _ if !standing.is_empty() => standing,
        Some(line) if now.duration_since(line.at) < STALE_ERROR => {
            vec![Check::note("errors", format!("the last was in {}", describe(line)))]
        }
        _ => vec![Check::ok("errors", "none this week")],
    }
}

fn is_tested_afresh(cause: &str) -> bool {
    TESTED_AFRESH.iter().any(|mark| cause.contains(mark))
}

fn ago(then: Timestamp, now: Timestamp) -> String {
    let minutes = usize::try_from(now.duration_since(then).as_mins()).unwrap_or(0);
    match minutes {
        0 => "just now".to_owned(),
        1..120 => format!("{} ago", view::count(minutes, "minute")),
        120..2_880 => format!("{} hours ago", minutes / 60),
        _ => format!("{} days ago", minutes / 1_440),
    }
}
