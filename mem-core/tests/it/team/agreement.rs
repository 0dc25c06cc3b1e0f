//! Three teammates work and sync in any order, and some pushes never arrive.

use mem_core::sync::TeamReplica;
use mem_core::{Memory, Resolution, Scope};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::desk::{Desk, ids};

const NAMES: [&str; 3] = ["lead", "tester", "newcomer"];

#[derive(Debug, Clone)]
enum Step {
    Add,
    Replace(Index),
    Reword(Index),
    Tag(Index),
    MakeGlobal(Index),
    Archive(Index),
    Restore(Index),
    Erase(Index),
    Settle(Resolution),
    Sync,
    /// The push is rejected, or the process dies before it.
    SyncHalfway,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let changes: &[fn(Index) -> Step] = &[
        Step::Replace,
        Step::Reword,
        Step::Reword,
        Step::Tag,
        Step::MakeGlobal,
        Step::Archive,
        Step::Restore,
        Step::Erase,
    ];
    let resolutions = &[Resolution::Keep, Resolution::Merge, Resolution::Archive][..];
    let step = prop_oneof![
        1 => Just(Step::Add),
        6 => (select(changes), any::<Index>()).prop_map(|(change, at)| change(at)),
        2 => select(resolutions).prop_map(Step::Settle),
        6 => Just(Step::Sync),
        1 => Just(Step::SyncHalfway),
    ];
    vec((0..NAMES.len(), step), 1..60)
}

/// What the person has worded themselves and holds to.
fn own_words(desk: &Desk) -> Vec<String> {
    let own = desk.all().into_iter().filter(|memory| memory.author.is_none() && memory.is_active());
    let mut texts: Vec<String> = own.map(|memory| memory.text).collect();
    texts.sort();
    texts
}

fn share(desk: &mut Desk, name: &str, replica: &mut TeamReplica) {
    let before = own_words(desk);
    desk.share(name, replica);
    assert_eq!(own_words(desk), before);
}

fn take(desk: &mut Desk, name: &str, replica: &mut TeamReplica, text: &str, step: &Step) {
    let (cx, all) = (desk.tick(), desk.all());
    let pick = |at: &Index| -> &Memory { at.get(&all) };
    match step {
        Step::Add => drop(desk.say(text)),
        Step::Sync => share(desk, name, replica),
        Step::SyncHalfway => share(desk, name, &mut replica.clone()),
        Step::Settle(resolution) if !desk.problems().is_empty() => desk.settle_first(*resolution),
        Step::Settle(_) => {}
        _ if all.is_empty() => {}
        Step::Replace(at) => {
            desk.say_with(text, |draft| draft.replaces = vec![pick(at).id.to_string()]);
        }
        Step::Reword(at) => desk.reword(pick(at), text),
        Step::Tag(at) => desk.edit(pick(at), |edit| edit.topics = Some(vec![text.to_owned()])),
        Step::MakeGlobal(at) => desk.edit(pick(at), |edit| edit.scope = Some(Scope::Global)),
        Step::Archive(at) => desk.archive(pick(at)),
        Step::Restore(at) => drop(desk.engine.restore(&cx, &ids(&[pick(at)])).unwrap()),
        Step::Erase(at) => desk.erase(pick(at)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn syncing_comes_to_rest_and_never_changes_a_persons_own_words(steps in steps()) {
        let (mut desks, mut replica) = ([0, -400, 9].map(Desk::skewed), TeamReplica::default());
        for (number, (who, step)) in steps.iter().enumerate() {
            take(&mut desks[*who], NAMES[*who], &mut replica, &format!("w{number}x y{number}z"), step);
        }
        for who in [0, 1, 2].repeat(3) {
            share(&mut desks[who], NAMES[who], &mut replica);
        }
        for (desk, name) in desks.iter_mut().zip(NAMES) {
            prop_assert_eq!(desk.share(name, &mut replica), Default::default());
            // What the team has under a person's name is what that person still has in the project.
            for shared in replica.memories.values().filter(|shared| shared.author == name) {
                let own = desk.engine.find(shared.id.as_str())?;
                prop_assert_eq!((&own.text, own.status), (&shared.text, shared.status));
                prop_assert!(!own.scope.is_global());
            }
        }
    }
}
