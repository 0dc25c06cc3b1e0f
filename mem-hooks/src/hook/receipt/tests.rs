use std::slice::from_ref;

use mem_core::capture::{lasting, requested};
use mem_core::store::InMemoryStore;
use mem_core::{Context, Draft, Project, Timestamp};

use super::*;
use crate::hook::notice::set_aside;

const LINES: usize = 16;
const RULES: [&str; 4] = [
    "From now on always use pnpm",
    "以后一律用 pnpm",
    "Remember: always use pnpm",
    "记住：一律用 pnpm",
];

/// `rule`, saved so that it pauses a command, and then saved again.
fn remembered(rule: &str) -> (Engine, Remembered, Remembered) {
    let mut engine = Engine::new(InMemoryStore::default());
    let cx = Context::new(Some(Project::named("shop")), Timestamp::UNIX_EPOCH);
    let mut draft = Draft::new(rule, Origin::Direct);
    draft.forbids = vec!["Bash(npm install)".to_owned()];
    let [new, repeated] = [(); 2].map(|()| engine.remember(&cx, &draft).unwrap());
    (engine, new, repeated)
}

/// Every kind of message that can be given about a memory of `rule`.
fn messages(rule: &str) -> Vec<String> {
    let (engine, mut new, repeated) = remembered(rule);
    let own = new.memory.clone();
    (new.replaced, new.neighbours) = (vec![own.clone()], vec![own.clone()]);
    let (mut note, mut plain) = (own.clone(), own.clone());
    (note.origin, note.trust) = (Origin::Agent, Trust::Doubtful);
    plain.forbids.clear();
    let omissions = [
        OmissionReason::Passing,
        OmissionReason::Task,
        OmissionReason::TooShort,
        OmissionReason::TooMany,
        OmissionReason::Pasted,
    ]
    .map(|why| Omission { text: rule.to_owned(), why });

    let mut messages = vec![
        saved(from_ref(&new), LINES).join("\n"),
        saved(&[new, repeated.clone()], 1).join("\n"),
        saved(&[repeated], LINES).join("\n"),
        by_model(&note, from_ref(&own), LINES).join("\n"),
        by_model(&own, &[], LINES).join("\n"),
        archived(&own),
        guarded(from_ref(&own), LINES).unwrap(),
        not_saved(rule, "the store is locked"),
        set_aside((2, own.clone())),
    ];
    let mut ending = own.clone();
    ending.expires_at = Some(Timestamp::UNIX_EPOCH);
    messages.extend(ends(&Context::new(None, Timestamp::UNIX_EPOCH), [&ending]));
    for memories in [vec![own], vec![plain.clone(); 2], vec![plain; LEARNED_QUOTES + 1]] {
        messages.extend(learned(&engine, &memories, LINES));
    }
    messages.extend(left_out(&omissions, LINES));
    messages
}

/// The person may paste a message back, which must not save the rule that it quotes.
fn assert_none_is_captured(messages: impl Fn(&str) -> Vec<String>) {
    let is_captured =
        |text: &str| !requested(text).is_empty() || !lasting(text, None, None).unwrap().is_empty();
    for rule in RULES {
        assert!(is_captured(rule), "{rule}");
        for message in messages(rule) {
            assert!(!is_captured(&message), "{message}");
        }
    }
}

#[test]
fn a_message_that_is_pasted_back_saves_nothing() {
    assert_none_is_captured(messages);
}

#[test]
fn nor_does_one_about_several_learned_memories_that_pause_calls() {
    assert_none_is_captured(|rule| {
        let (engine, new, _) = remembered(rule);
        Vec::from_iter(learned(&engine, &vec![new.memory; 2], LINES))
    });
}
