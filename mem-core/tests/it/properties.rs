//! What holds after any input and any sequence of calls.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::store::{Filter, Page};
use mem_core::{
    Caution, Draft, Edit, GuardMode, ImportOptions, Injection, Kind, Memory, MemoryId, Origin,
    Record, Resolution, Search, Status,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::desk::{Desk, strings};

const PROJECTS: &[&str] = &["shop", "新闻"];
/// Few enough that they often repeat, restate and replace each other.
const STATEMENTS: &[&str] = &[
    "Use pnpm, not npm",
    "We use npm",
    "We switched from pnpm to npm",
    "从 npm 换成 yarn",
    "We switched from yarn to pnpm",
    "The API timeout is 30 seconds",
    "The API timeout is 60 seconds",
    "不要改 src/api.rs",
    "Never edit src/api.rs",
];
const PROMPT: &str = "follow team-rules: npm pnpm yarn, the API timeout, src/api.rs";

#[derive(Debug, Clone)]
enum Step {
    Add {
        text: &'static str,
        origin: Origin,
        global: bool,
        replaces: Option<Index>,
    },
    /// Said some minutes ago.
    Capture(&'static str, i64),
    Enter(&'static str),
    Archive(Index),
    Restore(Index),
    Erase(Index),
    Settle(Resolution),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let add = (
        select(STATEMENTS),
        select(Origin::ALL),
        prop::bool::weighted(0.2),
        any::<Option<Index>>(),
    );
    let resolutions = &[Resolution::Keep, Resolution::Merge, Resolution::Archive][..];
    let step = prop_oneof![
        6 => add.prop_map(|(text, origin, global, replaces)| Step::Add { text, origin, global, replaces }),
        2 => (select(STATEMENTS), 0..30_i64).prop_map(|(text, ago)| Step::Capture(text, ago)),
        1 => select(PROJECTS).prop_map(Step::Enter),
        1 => any::<Index>().prop_map(Step::Archive),
        2 => any::<Index>().prop_map(Step::Restore),
        1 => any::<Index>().prop_map(Step::Erase),
        1 => select(resolutions).prop_map(Step::Settle),
    ];
    vec(step, 1..25)
}

/// Takes one step, and returns the memories that the engine answered with.
fn take(desk: &mut Desk, step: &Step) -> Vec<Memory> {
    let mut cx = desk.tick();
    let in_sight = desk.engine.list(&Filter::with_retired(cx.scopes()), Page::ALL).unwrap();
    let pick =
        |at: &Index| Vec::from_iter((!in_sight.is_empty()).then(|| at.get(&in_sight).id.clone()));
    match step {
        Step::Add { text, origin, global, replaces } => {
            let saved = desk.save(*origin, text, |draft| {
                (draft.global, draft.topics) = (*global, strings(&["team-rules"]));
                draft.replaces = replaces.iter().flat_map(pick).map(|id| id.to_string()).collect();
            });
            [vec![saved.memory], saved.replaced, saved.neighbours].concat()
        }
        Step::Capture(text, ago) => {
            cx.now -= jiff::SignedDuration::from_mins(*ago);
            let saved = desk.engine.capture(&cx, &Draft::new(*text, Origin::Auto)).unwrap();
            Vec::from_iter(saved.map(|saved| saved.memory))
        }
        Step::Enter(project) => {
            desk.enter(project);
            Vec::new()
        }
        Step::Archive(at) => desk.engine.archive(&cx, &pick(at), None).unwrap(),
        Step::Restore(at) => desk.engine.restore(&cx, &pick(at)).unwrap(),
        Step::Erase(at) => desk.engine.erase(&cx, &pick(at)).unwrap(),
        Step::Settle(resolution) => {
            let concern =
                desk.engine.review(&cx.scopes(), |_, _| false).unwrap().into_iter().next();
            concern
                .iter()
                .for_each(|concern| desk.engine.settle(&cx, concern, *resolution).unwrap());
            concern.map_or_else(Vec::new, |concern| concern.memories)
        }
    }
}

/// All that is put before a model: at the start, at a prompt and at tool calls.
fn injections(desk: &Desk) -> Vec<Injection> {
    let calls = ["npm install && pnpm install && yarn", "edit src/api.rs", "read src/api.rs"];
    let cautions =
        calls.into_iter().filter_map(|call| match desk.guard(call, GuardMode::Pause, |_| {}) {
            Caution::Note(injection) | Caution::Objection(injection) => Some(injection),
            _ => None,
        });
    let briefings = [desk.engine.brief(&desk.cx), desk.engine.brief_with_unconfirmed(&desk.cx)];
    cautions.chain(briefings.map(Result::unwrap)).chain([desk.select(PROMPT).injection]).collect()
}

/// Whether taking away, again and again, the memories that replace none of the rest leaves any.
fn has_cycle(memories: &[Memory]) -> bool {
    let mut rest = Vec::from_iter(memories);
    loop {
        let ids: BTreeSet<&MemoryId> = rest.iter().map(|memory| &memory.id).collect();
        rest.retain(|memory| memory.replaces.iter().any(|id| ids.contains(id)));
        if rest.len() == ids.len() {
            return !rest.is_empty();
        }
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let piece = "[a-z]{1,9} |[一-龥]{1,6}|[𠀀-𠃿😀-🙏]|[0-9]{1,5}|[ -/:-@\n\t]{1,3}|\\PC";
    let repeats = prop_oneof![4 => Just(1), 1 => 1..60_usize];
    (vec(piece, 1..12), repeats)
        .prop_map(|(pieces, repeats)| format!("x{}", pieces.concat().repeat(repeats)))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn history_has_no_cycle_and_only_what_was_erased_is_lost(steps in steps()) {
        let (mut desk, mut kept) = (Desk::new(), BTreeMap::new());
        for step in &steps {
            for memory in take(&mut desk, step) {
                match step {
                    Step::Erase(_) => drop(kept.remove(&memory.id)),
                    _ => drop(kept.entry(memory.id).or_insert(memory.text)),
                }
            }
            let all = desk.all();
            prop_assert!(!has_cycle(&all));
            let is_replaced = |old: &&Memory| all.iter().any(|new| new.replaces.contains(&old.id));
            prop_assert!(all.iter().filter(is_replaced).all(|old| old.status == Status::Superseded));
            prop_assert_eq!(&BTreeMap::from_iter(all.into_iter().map(|memory| (memory.id, memory.text))), &kept);
        }
    }

    #[test]
    fn no_verb_shows_another_projects_memory(steps in steps()) {
        let mut desk = Desk::new();
        desk.enter("blog");
        STATEMENTS.iter().for_each(|text| drop(desk.say_with(text, |draft| draft.topics = strings(&["team-rules", "blog-only"]))));
        desk.enter("shop");
        for step in &steps {
            let answers = take(&mut desk, step);
            prop_assert!(answers.iter().all(|memory| desk.cx.scopes().contains(memory.scope.project_id())));
        }
        let (engine, scopes) = (&desk.engine, desk.cx.scopes());
        let mut search = Search::new(&desk.cx, PROMPT);
        (search.filter.retired, search.limit, search.threshold) = (true, 100, Some(0.0));
        let mut shown = engine.list(&search.filter, Page::ALL)?;
        shown.extend(engine.recall(&desk.cx, &search)?.hits.into_iter().map(|hit| hit.memory));
        shown.extend(desk.select(PROMPT).considered.into_iter().map(|one| one.memory));
        shown.extend(engine.review(&scopes, |_, _| true)?.into_iter().flat_map(|concern| concern.memories));
        for injection in injections(&desk) {
            prop_assert!(!injection.text.contains("blog-only"));
            shown.extend(injection.ids.iter().map(|id| engine.find(id.as_str()).unwrap()));
        }
        for memory in shown {
            prop_assert!(scopes.contains(memory.scope.project_id()), "{memory:?}");
        }
    }

    #[test]
    fn an_export_imported_as_ones_own_is_the_same(steps in steps(), text in any_text(), reason in any_text()) {
        let mut desk = Desk::new();
        steps.iter().for_each(|step| drop(take(&mut desk, step)));
        desk.cx = desk.at("a session", 1);
        desk.save(Origin::Auto, &text, |draft| (draft.reason, draft.confidence) = (Some(reason), 0.37));
        let exported = desk.all();
        let records = serde_json::from_str(&serde_json::to_string(&exported)?)?;
        let (mut other, mut options) = (Desk::new(), ImportOptions::default());
        options.mine = true;
        other.engine.import(&other.cx, records, options, drop)?;
        // A restore can make an exact repeat, which an import drops.
        let mut texts = BTreeSet::new();
        let is_first = |memory: &Memory| {
            !memory.is_active() || texts.insert((memory.scope.project_id().cloned(), memory.text.clone()))
        };
        prop_assert_eq!(other.all(), Vec::from_iter(exported.into_iter().filter(is_first)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn an_injection_is_whole_memories_within_the_budget(
        memories in vec((any_text(), prop::option::of(any_text()), select(Kind::ALL), "\\PC{0,9}"), 1..25),
        max_tokens in prop_oneof![1..400_usize, 400..3_000_usize, Just(1_000_000)],
    ) {
        let mut desk = Desk::with_budget(max_tokens);
        let records = memories.into_iter().map(|(text, reason, kind, topic)| {
            let mut record = Record::new(text);
            (record.reason, record.kind, record.topics) = (reason, Some(kind), Some(strings(&["team-rules", &topic])));
            (record.rejects, record.files) = (Some(strings(&["npm"])), Some(strings(&["src/api.rs"])));
            record
        });
        let mut options = ImportOptions::default();
        options.mine = true;
        desk.engine.import(&desk.cx, records.collect(), options, drop)?;
        for Injection { text, ids, tokens, .. } in injections(&desk) {
            let counted = tiktoken_rs::cl100k_base_singleton().encode_ordinary(&text).len();
            // A pause is made even if its rule does not fit.
            let most = if text.contains("call will run when repeated") { max_tokens.max(1_200) } else { max_tokens };
            prop_assert!(counted <= tokens && tokens <= most, "{counted}, {tokens}: {text}");
            prop_assert!(text.encode_utf16().count() < 10_000);
            prop_assert_eq!(text.matches("\n- [").count(), ids.len());
            for id in ids {
                let line = text.lines().find(|line| line.starts_with(&format!("- [{id}"))).unwrap();
                let whole = desk.engine.find(id.as_str())?.for_model(&desk.cx);
                prop_assert!(text.contains(&whole) || line.contains(", first sentence only] "));
            }
        }
    }

    #[test]
    fn no_write_stores_a_secret(
        form in select(&["ghp_{}", "the password is {}", "数据库密码：{}", "postgres://app:{}@db/shop", "<private>{}</private>"][..]),
        secret in "([A-Z][a-z][0-9]){12}",
        words in "[a-z]{1,8} |[一-龥]{1,6}，",
    ) {
        let note = |what: &str| format!("{what} {words}{}", form.replace("{}", &secret));
        let labels = vec![note("label")];
        let mut desk = Desk::new();
        desk.cx.branch = Some(note("branch"));
        let mut draft = Draft::new(note("remembered"), Origin::Agent);
        (draft.reason, draft.topics) = (Some(note("reason")), labels.clone());
        (draft.files, draft.rejects) = (labels.clone(), labels.clone());
        let saved = desk.engine.remember(&desk.cx, &draft)?;
        prop_assert!(saved.redacted && saved.memory.text.starts_with("remembered"));
        draft.text = note("captured");
        let captured = desk.engine.capture(&desk.cx, &draft)?;

        let mut record = Record::new(note("imported"));
        (record.reason, record.author, record.topics) = (draft.reason.clone(), draft.reason.clone(), Some(labels.clone()));
        desk.engine.import(&desk.cx, vec![record], ImportOptions::default(), drop)?;
        let mut edit = Edit::default();
        (edit.text, edit.reason, edit.rejects) = (Some(note("edited")), draft.reason, Some(labels));
        let edited = [desk.say("Nothing to hide").id];
        desk.engine.revise(&desk.cx, &edited, &edit)?;
        desk.engine.archive(&desk.cx, &edited, Some(&note("why")))?;

        let all = desk.all();
        let histories = Vec::from_iter(all.iter().map(|memory| desk.engine.history(&memory.id)));
        let seen = format!("{saved:?} {captured:?} {all:?} {histories:?}");
        prop_assert!(!seen.contains(&secret[..12]), "{seen}");
    }
}
