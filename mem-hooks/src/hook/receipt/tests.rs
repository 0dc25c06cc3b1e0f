use std::slice::from_ref;

use mem_core::capture::{lasting, requested};
use mem_core::store::InMemoryStore;
use mem_core::{Context, Draft, Project, Timestamp};

use super::*;
use crate::answer::{Answer, Objection};
use crate::event::{EventKind, ToolUse};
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
fn messages(language: Language, rule: &str) -> Vec<String> {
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
        saved(language, from_ref(&new), LINES).join("\n"),
        saved(language, &[new, repeated.clone()], 1).join("\n"),
        saved(language, &[repeated], LINES).join("\n"),
        by_model(language, &note, from_ref(&own), LINES).join("\n"),
        by_model(language, &own, &[], LINES).join("\n"),
        archived(language, &own),
        guarded(language, from_ref(&own), LINES).unwrap(),
        not_saved(language, "the store is locked"),
        set_aside(language, 2),
    ];
    let cx = Context::new(Some(Project::named("shop")), Timestamp::UNIX_EPOCH);
    let mut given = Answer { context: engine.brief(&cx).unwrap(), ..Answer::default() };
    messages
        .push(injection(language, &cx, &EventKind::BeforeTool(ToolUse::Other), &given).unwrap());
    given.objection = Some(Objection::Pause);
    messages.push(pause(language, &given).unwrap());
    let mut ending = own.clone();
    ending.expires_at = Some(Timestamp::UNIX_EPOCH);
    messages.extend(ends(language, &cx, [&ending]));
    for memories in [vec![own], vec![plain.clone(); 2], vec![plain; LEARNED_QUOTES + 1]] {
        messages.extend(learned(language, &engine, &memories, LINES));
    }
    messages.extend(left_out(language, &omissions, LINES));
    messages
}

/// The person may paste a message back, which must not save the rule that it quotes.
fn assert_none_is_captured(messages: impl Fn(Language, &str) -> Vec<String>) {
    let is_captured =
        |text: &str| !requested(text).is_empty() || !lasting(text, None, None).unwrap().is_empty();
    for rule in RULES {
        assert!(is_captured(rule), "{rule}");
        for message in [English, Chinese].into_iter().flat_map(|it| messages(it, rule)) {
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
    assert_none_is_captured(|language, rule| {
        let (engine, new, _) = remembered(rule);
        Vec::from_iter(learned(language, &engine, &vec![new.memory; 2], LINES))
    });
}
