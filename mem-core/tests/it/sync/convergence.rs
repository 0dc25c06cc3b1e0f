//! Three machines with wrong clocks work and sync in any order, also at the same time, and some
//! pushes never arrive. `PROPTEST_RNG_SEED` decides the runs.

use mem_core::sync::Replica;
use mem_core::{Memory, Resolution, Scope, Summary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::diary::Diary;
use crate::desk::{Desk, ids};
use crate::soak::soak;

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
    /// The first half of a sync. Without a `Push`, its process has died.
    Fetch,
    /// The second half, which starts over if another machine has pushed meanwhile.
    Push,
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
        2 => on(Step::Erase),
        1 => select(resolutions).prop_map(Step::Settle),
        1 => Just(Step::Summarize),
        7 => Just(Step::Sync),
        5 => Just(Step::Fetch),
        4 => Just(Step::Push),
    ];
    vec((0..3_usize, step), 1..80)
}

struct World {
    desks: [Desk; 3],
    replica: Replica,
    /// What each machine last fetched, and what it made of that.
    unpushed: [Option<(Replica, Replica)>; 3],
    diary: Diary,
    /// How many of the oldest memories are worked on. The fewer, the more often machines clash.
    focus: usize,
}

impl World {
    /// Takes a step. No two have the same `number`, which makes their words their own.
    fn take(&mut self, machine: usize, number: usize, step: &Step) {
        let (desk, replica) = (&mut self.desks[machine], &mut self.replica);
        match step {
            Step::Upgrade => replica.is_format_1 = false,
            Step::Sync => {
                self.unpushed[machine] = None;
                desk.sync(replica);
            }
            Step::Fetch => {
                let mut merged = replica.clone();
                desk.sync(&mut merged);
                self.unpushed[machine] = Some((replica.clone(), merged));
            }
            Step::Push => match self.unpushed[machine].take() {
                Some((fetched, merged)) if fetched == *replica => *replica = merged,
                Some(_) => drop(desk.sync(replica)),
                None => {}
            },
            _ => {
                let before = desk.all();
                work(desk, &mut self.diary, self.focus, number, step);
                for memory in desk.all() {
                    let old = before.iter().find(|old| old.id == memory.id);
                    let is_renewed = |old: &Memory| {
                        !old.is_active()
                            || old.text != memory.text
                            || old.replaces != memory.replaces
                    };
                    if memory.is_active() && old.is_some_and(is_renewed) {
                        self.diary.renewed.insert(memory.id);
                    } else if !memory.is_active() && old.is_none_or(Memory::is_active) {
                        self.diary.retired.insert(memory.id);
                    }
                }
            }
        }
        self.diary.observe(desk);
    }
}

fn work(desk: &mut Desk, diary: &mut Diary, focus: usize, number: usize, step: &Step) {
    let (cx, text) = (desk.tick(), format!("Use W{number}x"));
    let statements = desk.all().into_iter().rev().filter(|memory| memory.session_id.is_none());
    let all = Vec::from_iter(statements.take(focus));
    match step {
        Step::Add => {
            let rejects = vec![format!("R{number}q")];
            diary.written.push(desk.say_with(&text, |draft| draft.rejects = rejects));
        }
        Step::AddCommon(text) => diary.written.push(desk.say(text)),
        Step::Summarize => {
            let summary = Summary { goal: text, ..Summary::default() };
            desk.engine.summarize(&desk.at("resumed everywhere", 0), &summary).unwrap();
        }
        Step::Settle(resolution) => {
            for concern in desk.engine.review(&cx.scopes(), |_, _| false).unwrap().iter().take(1) {
                desk.engine.settle(&cx, concern, *resolution).unwrap();
            }
        }
        _ if all.is_empty() => {}
        Step::Replace(at) => {
            let old = at.get(&all).id.to_string();
            diary.written.push(desk.say_with(&text, |draft| draft.replaces = vec![old]));
        }
        Step::Reword(at) => {
            desk.reword(at.get(&all), &text);
            diary.reworded.insert(at.get(&all).text.clone());
            diary.written.push(desk.get(at.get(&all)));
        }
        Step::Tag(at) => {
            desk.edit(at.get(&all), |edit| edit.topics = Some(vec![format!("t{number}")]))
        }
        Step::Hint(at) => {
            let hints = [at.get(&all).when.clone(), vec![format!("h{number}")]].concat();
            desk.edit(at.get(&all), |edit| edit.when = Some(hints));
            diary.written.push(desk.get(at.get(&all)));
        }
        Step::MakeGlobal(at) => desk.edit(at.get(&all), |edit| edit.scope = Some(Scope::Global)),
        Step::Archive(at) => desk.archive(at.get(&all)),
        Step::Restore(at) => drop(desk.engine.restore(&cx, &ids(&[at.get(&all)])).unwrap()),
        Step::Erase(at) => {
            let histories = Vec::from_iter(
                desk.all().iter().flat_map(|it| desk.engine.history(&it.id).unwrap()),
            );
            let mut erased = desk.engine.erase(&cx, &ids(&[at.get(&all)])).unwrap();
            let gone = ids(&Vec::from_iter(&erased));
            erased.extend(
                histories.into_iter().map(|past| past.memory).filter(|it| gone.contains(&it.id)),
            );
            let stay = desk.all().into_iter().map(|memory| memory.text);
            diary.left.extend(stay.filter(|text| erased.iter().any(|gone| gone.text == *text)));
            diary.erased.extend(erased.into_iter().filter(|gone| gone.text != "[erased]"));
        }
        Step::Upgrade | Step::Sync | Step::Fetch | Step::Push => unreachable!(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(soak(96, 5_000)))]

    #[test]
    fn three_machines_converge_and_lose_only_what_was_erased(steps in steps(), focus in select(&[2, 3, 5, usize::MAX][..])) {
        let desks = [0, -400, 9].map(Desk::skewed);
        let (replica, unpushed, diary) = Default::default();
        let mut world = World { desks, replica, unpushed, diary, focus };
        world.replica.is_format_1 = true;
        // Once for each to speak, once to answer an erasure in its own heirs, and once to hear.
        let ending = [0, 1, 2, 0, 1, 2, 0].map(|machine| (machine, Step::Sync));
        let start = [(1, Step::Add), (1, Step::Sync), (0, Step::Sync), (2, Step::Sync)];
        let steps = start.into_iter().chain(steps).chain([(0, Step::Upgrade)]).chain(ending);
        for (number, (machine, step)) in steps.enumerate() {
            world.take(machine, number, &step);
        }

        let World { mut desks, mut replica, diary, .. } = world;
        let (settled, all, problems) = (replica.clone(), desks[0].all(), desks[0].problems());
        let mut newcomer = Desk::new();
        newcomer.sync(&mut replica.clone());
        prop_assert_eq!(&newcomer.all(), &all);
        for desk in &mut desks {
            prop_assert_eq!(&desk.all(), &all);
            prop_assert_eq!(&desk.problems(), &problems);
            prop_assert_eq!(desk.sync(&mut replica), Default::default());
            prop_assert_eq!(&replica, &settled);
            diary.assert_no_edit_is_lost(desk);
        }
        let everything = format!("{replica:?} {}", desks.each_ref().map(Desk::dump).concat());
        diary.assert_erased_stays_erased(&all, &everything);
    }
}
