//! Whether the Markdown mirror agrees with the store.

use jiff::Timestamp;
use mem_store::{Home, MirrorNotice, MirrorSeverity};

use super::check::{Check, Level};

const NAME: &str = "mirror";
const MAX_LINES: usize = 10;

pub(super) fn check(home: &mut Home) -> Vec<Check> {
    let now = Timestamp::now();
    match home.rebuild_mirror(now).and_then(|()| home.mirror_problems(now)) {
        Err(cause) => vec![Check::failure(NAME, cause)],
        Ok(problems) if problems.is_empty() => vec![Check::ok(NAME, home.mirror().display())],
        Ok(mut problems) => {
            problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
            problems.iter().take(MAX_LINES).map(describe).collect()
        }
    }
}

fn describe(problem: &MirrorNotice) -> Check {
    let level =
        if problem.severity == MirrorSeverity::Blocked { Level::Broken } else { Level::Note };
    Check::advice(NAME, &problem.to_string()).at(level)
}
