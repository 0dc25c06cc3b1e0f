use std::cell::Cell;

use crate::capture::{SURE, lasting};
use crate::{EmbedError, Embedder, Embedding, Kind, Profile};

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
    ("Remember: we use uv.\nWe never deploy on Fridays.", &["We never deploy on Fridays"]),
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
];

const QUEUES: &str = "Two options for the job queue:\n1. **Redis**, which is fast.\n2. **Postgres** row locks.\nWhich?";

/// The reply, the answer, and what the answer takes from the reply.
const ANSWERS: &[(&str, &str, Option<&str>)] = &[
    (QUEUES, "yes, go with the second one", Some("For the job queue: Postgres row locks")),
    (QUEUES, "let's use Redis", Some("For the job queue: Redis, which is fast")),
    (
        "I'd store uploads in S3, since pods are ephemeral. OK?",
        "sounds good",
        Some("store uploads in S3"),
    ),
    ("Should we use Zod or Yup?", "go with Zod", Some("use Zod")),
    (
        "The build needs Java 17 on the path.",
        "remember that",
        Some("The build needs Java 17 on the path"),
    ),
    ("我建议用 Redis 做分布式锁。你觉得呢？", "好，就按这个来", Some("用 Redis 做分布式锁")),
    ("金额统一用整数分存。这样可以吗？", "就这么办", Some("金额统一用整数分存")),
    ("缓存失效有两个方案：\n1. 定时过期\n2. 写入时删除", "第二个吧", Some("缓存失效：写入时删除")),
    (QUEUES, "yes", None),
    (QUEUES, "go with Kafka", None),
    ("Shall I run the tests?", "yes", None),
    ("Next I can:\n1. Run the tests\n2. Commit the changes", "option 2", None),
    ("Want me to use the helper in the other files as well?", "yes please", None),
    ("I suggest moving to pnpm.", "thanks", None),
    ("I suggest moving to pnpm.", "sounds good but not now", None),
    ("I suggest moving to pnpm.", "ok, now fix the header", None),
    ("要不要我先跑一下测试？", "行", None),
    ("建议改用 pnpm。", "不行，还是算了", None),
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
fn an_answer_keeps_the_proposal_that_it_accepts() {
    for (reply, answer, expected) in ANSWERS {
        let found = lasting(answer, Some(reply), None).unwrap();
        assert_eq!(
            found.first().map(|statement| statement.text.as_str()),
            *expected,
            "{reply} / {answer}"
        );
    }
}

#[test]
fn a_bare_nod_leaves_a_decision_doubtful() {
    let accept =
        |answer| lasting(answer, Some("I suggest cursor pagination."), None).unwrap().remove(0);
    assert!(accept("ok").confidence < SURE);
    let adopted = accept("agreed, offsets skip rows");
    assert!(adopted.confidence >= SURE);
    assert_eq!(
        (adopted.kind, adopted.reason.as_deref()),
        (Kind::Decision, Some("offsets skip rows"))
    );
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
fn only_a_bounded_number_of_claims_reaches_the_tuned_model() {
    let long = "The cache holds sessions. ".repeat(200);
    for (profile, message, embedded) in [
        (Profile::builtin(), long.as_str(), 24),
        (Profile::builtin(), "Thanks! Why is it slow? Run the tests for now.", 0),
        (Profile::new("another", 8), "We never mock the database", 0),
    ] {
        let embedder = Failing(profile, Cell::new(0));
        assert_eq!(lasting(message, None, Some(&embedder)).is_err(), embedded > 0);
        assert_eq!(embedder.1.get(), embedded);
    }
}
