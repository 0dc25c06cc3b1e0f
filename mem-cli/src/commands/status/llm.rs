//! Whether a model reviews sessions, and what that has cost.

use jiff::Timestamp;
use mem_hooks::install::Client;
use mem_hooks::worker::llm::{self, Usage};
use mem_store::Home;

use super::check::Check;
use crate::view;

const NAME: &str = "llm";

pub(super) fn check(home: &Home) -> Check {
    let found = llm::usage(home, Timestamp::now()).and_then(|used| Ok((used, llm::waiting(home)?)));
    let ((today, month), waiting) = match found {
        Ok(found) => found,
        Err(cause) => return Check::failure(NAME, cause),
    };
    if !llm::is_on(home) {
        let detail = "none reviews sessions; `mem install --llm claude` finds far more in them";
        return Check::ok(NAME, detail);
    }
    let settings = &home.config.summary;
    let detail = format!(
        "today {}, of at most {} calls; in 30 days {}; {} to review",
        describe(today),
        settings.daily_limit,
        describe(month),
        view::count(waiting, "session")
    );
    if let Some(cause) = settings.clients.iter().find_map(|name| name.parse::<Client>().err()) {
        return Check::note(NAME, detail).remedy(format!("mend summary.clients: {cause}"));
    }
    match settings.tool_output {
        Some(_) => Check::ok(NAME, detail),
        None => Check::note(NAME, detail)
            .remedy("it sees no failed commands until you agree: run `mem install`"),
    }
}

fn describe(Usage { calls, tokens }: Usage) -> String {
    format!("{} and {tokens} tokens", view::count(calls as usize, "call"))
}
