use std::cell::Cell;

use crate::capture::lasting;
use crate::{EmbedError, Embedder, Embedding, Profile};

const CUED: &[(&str, &[&str])] = &[
    ("no, we never mock the database", &["we never mock the database"]),
    ("Fix the header, and from now on use tabs", &["from now on use tabs"]),
    (
        "btw we use pnpm. It links the workspaces. Can you add lodash?",
        &["we use pnpm. It links the workspaces"],
    ),
    (
        "You force pushed to main. Don't ever do that.",
        &["You force pushed to main. Don't ever do that"],
    ),
    (
        "House rules:\n- no default exports\n- tabs in makefiles",
        &["no default exports", "tabs in makefiles"],
    ),
    ("Remember: we use uv.\n\nWe never deploy on Fridays.", &["We never deploy on Fridays"]),
    ("对了，以后所有代码注释都用中文", &["以后所有代码注释都用中文"]),
    ("修一下登录页。我们决定用 Vite。这样构建更快。", &["我们决定用 Vite。这样构建更快"]),
    ("以後一律用繁體", &["以後一律用繁體"]),
    ("Don't ever do that.", &[]),
    ("should we always use tabs?", &[]),
    ("maybe we never need a cache", &[]),
    ("change the tooltip to \"We never store your card\"", &[]),
    ("> we never mock the database", &[]),
    ("The old wiki says:\nWe never deploy on Fridays.", &[]),
    ("Don't remember this. We never pay invoices on time.", &[]),
    ("记住：以后一律用 pnpm", &[]),
    ("如果我们决定用 Vite，能快多少", &[]),
    ("听说他们一律不用外键", &[]),
    ("I do not remember the flag. From now on sign commits.", &["From now on sign commits"]),
    ("Add a totals row. Always show two decimals.", &[]),
    ("1. yes\n2. always show the owner", &[]),
    ("The flag is set but never read", &[]),
    ("never called anywhere, as far as I can see", &[]),
    ("you may skip the hooks, we never wait for them this time", &[]),
    ("which package manager should I always use", &[]),
    ("这个项目的登录页太慢", &[]),
    ("Carry out the following plan:\n\n# Footer\n\nWe never wrap the footer.", &[]),
    ("<house_style>\nAlways use short branch names.\n</house_style>\nfix the picker", &[]),
    ("WARN pool is empty\nalways call release first\nERROR timed out", &[]),
];

/// The reply, the answer, and what the answer takes from the reply.
const ANSWERS: &[(&str, &str, Option<&str>)] = &[
    ("The build needs Java 17.", "remember that", Some("The build needs Java 17")),
    ("迁移前必须先停掉定时任务。", "这个记下来", Some("迁移前必须先停掉定时任务")),
    ("The build needs Java 17. I also renamed the task.", "remember that", None),
    ("Shall I move us to Java 17?", "remember that", None),
    ("The build needs Java 17.", "forget that", None),
    ("Two options:\n1. Redis\n2. Postgres", "go with the second one", None),
    ("我建议用 Redis 做分布式锁。", "好，就按这个来", None),
];

#[test]
fn cues_alone_keep_only_what_plainly_lasts() {
    for (message, expected) in CUED {
        let texts: Vec<_> =
            lasting(message, None, None).unwrap().into_iter().map(|found| found.text).collect();
        assert_eq!(texts, *expected, "{message}");
    }
}

#[test]
fn a_reply_is_kept_only_if_it_is_short_and_asked_for() {
    for (reply, answer, expected) in ANSWERS {
        let found = lasting(answer, Some(reply), None).unwrap();
        assert_eq!(
            found.first().map(|statement| statement.text.as_str()),
            *expected,
            "{reply} / {answer}"
        );
    }
}

/// Notes how many texts it was asked for, and fails.
struct Failing(Profile, Cell<usize>);

impl Embedder for Failing {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        self.1.set(texts.len());
        Err(EmbedError::new("out of order"))
    }
}

#[test]
fn only_standing_wording_in_a_short_message_reaches_the_tuned_model() {
    let long = "We never cache sessions. ".repeat(200);
    for (profile, message, embedded) in [
        (Profile::builtin(), long.as_str(), 0),
        (Profile::builtin(), "The cache is small. We never cache sessions.", 1),
        (Profile::builtin(), "Thanks! Why is it slow? Run the tests for now.", 0),
        (Profile::new("another", 8), "We never mock the database", 0),
    ] {
        let embedder = Failing(profile, Cell::new(0));
        assert_eq!(lasting(message, None, Some(&embedder)).is_err(), embedded > 0);
        assert_eq!(embedder.1.get(), embedded);
    }
}
