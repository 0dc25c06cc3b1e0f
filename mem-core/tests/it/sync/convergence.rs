//! Three machines with wrong clocks work and sync in any order, and some pushes never arrive.

use std::collections::BTreeSet;

use mem_core::sync::Replica;
use mem_core::{Memory, Resolution, Scope, Summary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::desk::{Desk, ids};

/// Few enough that machines often say the same, or contradict each other.
const COMMON: &[&str] = &["Use pnpm, not npm", "We switched from pnpm to npm", "日志保留三十天"];

#[derive(Debug, Clone)]
enum Step {
    Add,
    AddCommon(&'static str),
    Replace(Index),
    Reword(Index),
    Tag(Index),
    Hint(Index),
    /// The replica moves to format 2.
    Upgrade,
    MakeGlobal(Index),
    Archive(Index),
    Restore(Index),
    Erase(Index),
    Settle(Resolution),
    Summarize,
    Sync,
    /// The push is rejected, or the process dies before it.
    SyncHalfway,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let on = |step: fn(Index) -> Step| any::<Index>().prop_map(step);
    let resolutions = &[Resolution::Keep, Resolution::Merge, Resolution::Archive][..];
    let step = prop_oneof![
        2 => Just(Step::Add),
        1 => select(COMMON).prop_map(Step::AddCommon),
        2 => on(Step::Replace),
        5 => on(Step::Reword),
        1 => on(Step::Tag),
        3 => on(Step::Hint),
        1 => Just(Step::Upgrade),
        1 => on(Step::MakeGlobal),
        1 => on(Step::Archive),
        1 => on(Step::Restore),
        1 => on(Step::Erase),
        1 => select(resolutions).prop_map(Step::Settle),
        1 => Just(Step::Summarize),
        7 => Just(Step::Sync),
        3 => Just(Step::SyncHalfway),
    ];
    vec((0..3_usize, step), 1..60)
}

/// What the person did, on whichever machine.
#[derive(Default)]
struct Diary {
    /// Each version that they wrote.
    written: Vec<Memory>,
    /// The wordings that they wrote over.
    reworded: BTreeSet<String>,
    /// Each version of what they erased.
    erased: Vec<Memory>,
}

impl Diary {
    /// Takes a step. No two have the same `number`, which makes their words their own.
    fn take(&mut self, desk: &mut Desk, replica: &mut Replica, number: usize, step: &Step) {
        let (cx, text) = (desk.tick(), format!("w{number}x y{number}z"));
        let mut all = desk.all();
        all.retain(|memory| memory.session_id.is_none());
        match step {
            Step::Add => self.written.push(desk.say(&text)),
            Step::AddCommon(text) => self.written.push(desk.say(text)),
            Step::Summarize => {
                let summary = Summary { goal: text, ..Summary::default() };
                desk.engine.summarize(&desk.at("resumed everywhere", 0), &summary).unwrap();
            }
            Step::Upgrade => replica.is_format_1 = false,
            Step::Sync => drop(desk.sync(replica)),
            Step::SyncHalfway => drop(desk.sync(&mut replica.clone())),
            Step::Settle(resolution) => {
                for concern in
                    desk.engine.review(&cx.scopes(), |_, _| false).unwrap().iter().take(1)
                {
                    desk.engine.settle(&cx, concern, *resolution).unwrap();
                }
            }
            _ if all.is_empty() => {}
            Step::Replace(at) => {
                let old = at.get(&all).id.to_string();
                self.written.push(desk.say_with(&text, |draft| draft.replaces = vec![old]));
            }
            Step::Reword(at) => {
                desk.reword(at.get(&all), &text);
                self.reworded.insert(at.get(&all).text.clone());
                self.written.push(desk.get(at.get(&all)));
            }
            Step::Tag(at) => desk.edit(at.get(&all), |edit| edit.topics = Some(vec![text])),
            Step::Hint(at) => {
                let hints = [at.get(&all).when.clone(), vec![text]].concat();
                desk.edit(at.get(&all), |edit| edit.when = Some(hints));
                self.written.push(desk.get(at.get(&all)));
            }
            Step::MakeGlobal(at) => {
                desk.edit(at.get(&all), |edit| edit.scope = Some(Scope::Global))
            }
            Step::Archive(at) => desk.archive(at.get(&all)),
            Step::Restore(at) => drop(desk.engine.restore(&cx, &ids(&[at.get(&all)])).unwrap()),
            Step::Erase(at) => {
                let history = desk.engine.history(&at.get(&all).id).unwrap();
                self.erased.extend(history.into_iter().map(|past| past.memory));
                self.erased.extend(desk.engine.erase(&cx, &ids(&[at.get(&all)])).unwrap());
            }
        }
    }

    /// Whether `version` is of a memory that was erased, or that once read like one.
    fn is_erased(&self, version: &Memory) -> bool {
        let kin = self.written.iter().filter(|other| other.id == version.id);
        let texts: Vec<&str> = kin.map(|other| &*other.text).collect();
        self.erased.iter().any(|gone| gone.id == version.id || texts.contains(&&*gone.text))
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn three_machines_converge_and_lose_only_what_was_erased(steps in steps()) {
        let mut desks = [0, -400, 9].map(Desk::skewed);
        let (mut replica, mut diary) = (Replica::default(), Diary::default());
        replica.is_format_1 = true;
        for (number, (machine, step)) in steps.iter().enumerate() {
            diary.take(&mut desks[*machine], &mut replica, number, step);
        }
        replica.is_format_1 = false;
        // Once for each to speak, and once for each to hear.
        for machine in [0, 1, 2, 0, 1] {
            desks[machine].sync(&mut replica);
        }

        let (settled, all) = (replica.clone(), desks[0].all());
        let (wordings, problems) = (desks[0].wordings(), desks[0].problems());
        let mut newcomer = Desk::new();
        newcomer.sync(&mut replica.clone());
        prop_assert_eq!(&newcomer.all(), &all);
        for desk in &mut desks {
            prop_assert_eq!(&desk.all(), &all);
            prop_assert_eq!(&desk.problems(), &problems);
            prop_assert_eq!(desk.sync(&mut replica), Default::default());
            prop_assert_eq!(&replica, &settled);
        }
        for version in diary.written.iter().filter(|version| !diary.is_erased(version)) {
            let is_kept = all.iter().any(|memory| memory.text == version.text)
                || (diary.reworded.contains(&version.text) && wordings.contains(&version.text));
            prop_assert!(is_kept, "{:?} is lost", version.text);
            let is_kept = |hint| all.iter().any(|memory| memory.when.contains(hint));
            prop_assert!(version.when.iter().all(is_kept), "one of {:?} is lost", version.when);
        }
        prop_assert!(diary.erased.iter().all(|gone| all.iter().all(|memory| memory.id != gone.id)));
    }
}
