//! Three homes work and sync at random through git, also two at once. `PROPTEST_RNG_SEED` decides
//! the runs. The core's tests make many more, with a stricter account of what may go.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use mem_core::store::{Filter, Page};
use mem_core::{Draft, Edit, Memory, Origin, Scopes, Timestamp};
use mem_store::sync::Audience;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Machine, bare_repository, before_each_push};
use crate::soak::soak;

/// Holds up the one push that finds the file `gate`, for as long as `held` exists.
const GATE: &str = "mv gate held 2>/dev/null && while [ -e held ]; do sleep 0.02; done; exit 0";

#[derive(Debug, Clone, Copy)]
enum Step {
    Add,
    Reword,
    Replace,
    Archive,
    Erase,
    Sync,
    /// The next machine syncs between this one's fetch and its push.
    Race,
}
use Step::*;

impl Machine {
    fn all(&self) -> Vec<Memory> {
        self.home.engine.list(&Filter::with_retired(Scopes::All), Page::ALL).unwrap()
    }

    fn exchange(&mut self, url: &str) {
        self.sync(url, Audience::Personal, |_| true).unwrap();
    }
}

fn race(loser: &mut Machine, winner: &mut Machine, url: &str) {
    let [gate, held] = ["gate", "held"].map(|name| Path::new(url).join(name));
    fs::write(&gate, "").unwrap();
    thread::scope(|scope| {
        let first = scope.spawn(|| loser.exchange(url));
        while !held.exists() && !first.is_finished() {
            thread::sleep(Duration::from_millis(10));
        }
        // It is still there if the first had nothing to push.
        let _ = fs::remove_file(gate);
        let won = winner.sync(url, Audience::Personal, |_| true);
        let _ = fs::remove_file(held);
        won.unwrap();
    });
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..ProptestConfig::with_cases(soak(2, 60)) })]

    #[test]
    fn three_homes_that_race_to_push_lose_only_what_was_erased(steps in vec(
        (0..3_usize, select(&[Add, Reword, Reword, Reword, Replace, Archive, Erase, Sync, Race, Race][..]), any::<Index>()),
        20..30,
    )) {
        let (_folder, url) = bare_repository();
        before_each_push(&url, GATE);
        let mut homes = ["dev"; 3].map(Machine::of);
        let (mut written, mut reworded, mut erased) = (Vec::new(), Vec::new(), Vec::new());
        let start = [Add, Add, Sync].map(|step| (0, step)).into_iter().chain([(1, Sync), (2, Sync)]);
        let end = [0, 1, 2, 0, 1, 2, 0].map(|machine| (machine, Sync));
        let plain = |(machine, step)| (machine, step, steps[0].2);
        let all_steps = start.map(plain).chain(steps.iter().copied()).chain(end.map(plain));
        // Every text that each id has had, on any machine.
        let mut seen = Vec::new();
        for (number, (machine, step, at)) in all_steps.enumerate() {
            let [own, next] = homes.get_disjoint_mut([machine, (machine + 1) % 3]).unwrap();
            let now = Timestamp::from_second(1_800_000_000 + 60 * number as i64).unwrap();
            let (cx, all, text) = (own.home.context(None, now), own.all(), format!("w{number}x y{number}z"));
            let target = (!all.is_empty()).then(|| at.get(&all));
            let (ids, engine) = (Vec::from_iter(target.map(|it| it.id.clone())), &mut own.home.engine);
            match (step, target) {
                (Sync, _) => own.exchange(&url),
                (Race, _) => race(own, next, &url),
                (Reword, Some(old)) => {
                    let mut edit = Edit::default();
                    edit.text = Some(text);
                    written.extend(engine.revise(&cx, &ids, &edit).unwrap());
                    reworded.push(old.text.clone());
                }
                (Archive, Some(_)) => drop(engine.archive(&cx, &ids, None).unwrap()),
                (Erase, Some(_)) => erased.extend(engine.erase(&cx, &ids).unwrap()),
                _ => {
                    let mut draft = Draft::new(text, Origin::Direct);
                    draft.global = true;
                    draft.replaces.extend(ids.iter().filter(|_| matches!(step, Replace)).map(ToString::to_string));
                    written.push(engine.remember(&cx, &draft).unwrap().memory);
                }
            }
            seen.extend(own.all().into_iter().chain(next.all()));
        }

        let all = homes[0].all();
        for home in &homes {
            prop_assert_eq!(&home.all(), &all);
            for gone in &erased {
                let is_twin = all.iter().any(|memory| memory.text == gone.text && memory.id != gone.id);
                prop_assert!(is_twin || home.user.files_with(&gone.text).is_empty(), "{}", gone.text);
            }
        }
        for Memory { text, .. } in &written {
            let mut holders = seen.iter().filter(|memory| memory.text == *text);
            let is_erased = holders.any(|memory| erased.iter().any(|gone| gone.id == memory.id));
            let is_kept = all.iter().any(|memory| memory.text == *text) || reworded.contains(text);
            prop_assert!(is_kept || is_erased, "{text:?} is lost");
        }
    }
}
