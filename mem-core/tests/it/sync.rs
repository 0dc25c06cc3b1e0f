//! One person's machines, with a replica between them.

mod convergence;
mod diary;
mod erasure;
mod formats;

use jiff::SignedDuration;
use mem_core::sync::{Replica, Synced};
use mem_core::{Change, Edit, Landmarks, Memory, Problem, Resolution, Status, Summary};

use crate::desk::{Desk, ids, strings};

impl Desk {
    /// A machine whose clock is wrong by this many days.
    pub(crate) fn skewed(days: i64) -> Self {
        let mut desk = Self::new();
        desk.cx.now += SignedDuration::from_hours(24 * days);
        desk
    }

    pub(crate) fn sync(&mut self, replica: &mut Replica) -> Synced {
        let cx = self.tick();
        self.engine.sync(&cx, replica).unwrap()
    }

    pub(crate) fn edit(&mut self, memory: &Memory, fill: impl FnOnce(&mut Edit)) {
        let (mut edit, cx) = (Edit::default(), self.tick());
        fill(&mut edit);
        self.engine.revise(&cx, &ids(&[memory]), &edit).unwrap();
    }

    pub(crate) fn reword(&mut self, memory: &Memory, text: &str) {
        self.edit(memory, |edit| edit.text = Some(text.to_owned()));
    }

    pub(crate) fn archive(&mut self, memory: &Memory) {
        let cx = self.tick();
        self.engine.archive(&cx, &ids(&[memory]), None).unwrap();
    }

    pub(crate) fn erase(&mut self, memory: &Memory) {
        let cx = self.tick();
        self.engine.erase(&cx, &ids(&[memory])).unwrap();
    }

    /// Every field of every memory and of its history.
    pub(crate) fn dump(&self) -> String {
        let with_history =
            |memory: &Memory| format!("{memory:?} {:?}", self.engine.history(&memory.id).unwrap());
        self.all().iter().map(with_history).collect()
    }

    /// The text of every version of every memory.
    fn wordings(&self) -> Vec<String> {
        let versions = self.all().into_iter().flat_map(|memory| {
            let history = self.engine.history(&memory.id).unwrap();
            history.into_iter().map(|past| past.memory).chain([memory])
        });
        versions.map(|version| version.text).collect()
    }
}

/// Two machines that both have one memory. The clock of the second is a year behind.
struct Pair {
    desk: Desk,
    laptop: Desk,
    replica: Replica,
    memory: Memory,
}

impl Pair {
    fn new() -> Self {
        let mut desk = Desk::new();
        let memory = desk.say("The staging database listens on port 5433");
        let mut pair =
            Self { desk, laptop: Desk::skewed(-365), replica: Replica::default(), memory };
        pair.converge();
        pair
    }

    #[track_caller]
    fn converge(&mut self) {
        self.desk.sync(&mut self.replica);
        self.laptop.sync(&mut self.replica);
        self.desk.sync(&mut self.replica);
        assert_eq!(self.desk.all(), self.laptop.all());
    }
}

#[test]
fn a_later_edit_wins_whatever_the_clocks_say_and_brings_its_history() {
    let mut pair = Pair::new();
    pair.desk.reword(&pair.memory, "It listens on port 6000");
    pair.converge();
    pair.laptop.reword(&pair.memory, "It listens on port 7000");
    pair.converge();
    assert_eq!(pair.desk.active(), ["It listens on port 7000"]);
    assert_eq!((pair.desk.wordings().len(), pair.desk.problems()), (3, vec![]));
    assert_eq!(pair.desk.wordings(), pair.laptop.wordings());
}

#[test]
fn two_wordings_are_both_kept_and_asked_about_once() {
    let mut pair = Pair::new();
    pair.desk.reword(&pair.memory, "It listens on port 6000");
    pair.laptop.reword(&pair.memory, "It listens on port 7000");
    pair.converge();
    let mut texts = pair.desk.active();
    texts.sort();
    assert_eq!(texts, ["It listens on port 6000", "It listens on port 7000"]);
    assert_eq!([pair.desk.problems(), pair.laptop.problems()], [[Problem::Conflict]; 2]);

    pair.desk.settle_first(Resolution::Keep);
    pair.converge();
    assert_eq!(pair.laptop.problems(), []);
}

#[test]
fn three_wordings_come_to_rest_in_one_round() {
    let (mut pair, mut server) = (Pair::new(), Desk::skewed(365));
    server.sync(&mut pair.replica);
    // Each wording prevails over the one that was sent before it.
    for (machine, port) in [(&mut pair.laptop, 1), (&mut pair.desk, 2), (&mut server, 3)] {
        machine.reword(&pair.memory, &format!("It listens on port {port}"));
        machine.sync(&mut pair.replica);
    }
    assert_eq!(pair.laptop.sync(&mut pair.replica).sent, []);
    assert_eq!((pair.laptop.all(), server.active().len()), (server.all(), 3));
}

#[test]
fn erasing_the_wording_that_lost_leaves_it_in_no_history() {
    let mut pair = Pair::new();
    pair.desk.reword(&pair.memory, "It listens on port 6000");
    pair.laptop.reword(&pair.memory, "It listens on port 7000");
    pair.converge();
    let fork = pair.desk.all().into_iter().find(|memory| memory.id != pair.memory.id).unwrap();
    pair.desk.erase(&fork);
    pair.converge();
    assert!(![pair.desk.wordings(), pair.laptop.wordings()].concat().contains(&fork.text));
}

#[test]
fn changes_to_different_fields_merge_with_no_question() {
    let mut pair = Pair::new();
    pair.desk.reword(&pair.memory, "It listens on port 6000");
    pair.desk.edit(&pair.memory, |edit| edit.topics = Some(strings(&["ports"])));
    pair.laptop.edit(&pair.memory, |edit| {
        (edit.pinned, edit.topics) = (Some(true), Some(strings(&["staging"])));
    });
    pair.converge();
    let mut merged = pair.desk.get(&pair.memory);
    merged.topics.sort();
    assert_eq!((&*merged.text, merged.pinned), ("It listens on port 6000", true));
    assert_eq!((merged.topics, pair.desk.problems()), (strings(&["ports", "staging"]), vec![]));
    assert_eq!(pair.desk.engine.history(&merged.id).unwrap().pop().unwrap().change, Change::Merged);
}

#[test]
fn the_same_change_on_both_sides_is_one_change() {
    let mut pair = Pair::new();
    pair.desk.archive(&pair.memory);
    pair.laptop.archive(&pair.memory);
    pair.converge();
    assert_eq!((pair.laptop.all().len(), pair.laptop.wordings().len()), (1, 2));
}

#[test]
fn new_words_outlast_an_archiving_that_had_not_read_them() {
    let mut pair = Pair::new();
    pair.desk.archive(&pair.memory);
    pair.laptop.reword(&pair.memory, "It listens on port 7000");
    pair.converge();
    assert_eq!(pair.desk.active(), ["It listens on port 7000"]);
}

#[test]
fn a_memory_replaced_on_both_sides_leaves_two_heirs_to_review() {
    let mut pair = Pair::new();
    let old = vec![pair.memory.id.to_string()];
    pair.desk.say_with("Staging has moved to Aurora", |draft| draft.replaces = old.clone());
    pair.laptop.say_with("预发布环境改用 TiDB", |draft| draft.replaces = old.clone());
    pair.converge();
    assert_eq!(pair.desk.get(&pair.memory).status, Status::Superseded);
    assert_eq!((pair.desk.active().len(), pair.desk.problems()), (2, vec![Problem::Conflict]));
}

#[test]
fn an_erasure_wins_over_an_edit_and_a_fresh_request_wins_over_it() {
    let mut pair = Pair::new();
    pair.desk.erase(&pair.memory);
    pair.laptop.reword(&pair.memory, "It listens on port 7000");
    pair.converge();
    assert_eq!((pair.laptop.all(), pair.replica.memories.len()), (vec![], 0));
    pair.laptop.say(&pair.memory.text);
    pair.converge();
    assert_eq!(pair.desk.active(), [pair.memory.text]);
}

#[test]
fn an_erasure_reaches_a_summary_that_quotes_it_elsewhere() {
    let mut pair = Pair::new();
    let summary = Summary {
        goal: "Mend the migration".into(),
        decided: vec![pair.memory.text.clone()],
        ..Summary::default()
    };
    pair.laptop.engine.summarize(&pair.laptop.at("s1", 1), &summary).unwrap();
    pair.laptop.sync(&mut pair.replica);
    pair.desk.erase(&pair.memory);
    pair.converge();
    assert_eq!(pair.laptop.active(), ["Goal: Mend the migration."]);
    assert!(!format!("{:?} {:?}", pair.replica, pair.laptop.wordings()).contains("5433"));
}

#[test]
fn a_remote_that_was_emptied_or_turned_back_is_filled_again() {
    let mut pair = Pair::new();
    let earlier = pair.replica.clone();
    pair.desk.reword(&pair.memory, "It listens on port 6000");
    pair.converge();
    for mut replica in [earlier, Replica::default()] {
        assert_eq!(pair.laptop.sync(&mut replica).sent, ids(&[&pair.memory]));
        assert_eq!(replica.memories[&pair.memory.id].memory.text, "It listens on port 6000");
    }
}

#[test]
fn an_edit_by_hand_in_the_replica_passes_the_write_gate() {
    let mut pair = Pair::new();
    let record = &mut pair.replica.memories.get_mut(&pair.memory.id).unwrap().memory;
    record.text = "It is at postgres://app:hunter2hunter2@db.example.com/shop".into();
    pair.converge();
    assert_eq!(pair.desk.active(), ["It is at postgres://app:[redacted]@db.example.com/shop"]);
    assert!(!format!("{:?}", pair.replica).contains("hunter2"));
}

#[test]
fn one_repository_under_two_ids_becomes_one_project() {
    // One machine met it before it had a remote.
    let mut landmarks = Landmarks::new("shop", "/home/dev/shop");
    (landmarks.is_repository, landmarks.root) = (true, Some("c0ffee".into()));
    let (mut desk, mut laptop, mut replica) = (Desk::new(), Desk::new(), Replica::default());
    desk.cx.project = Some(desk.engine.identify(&landmarks).unwrap());
    (landmarks.path, landmarks.remote) =
        ("/Users/dev/商店".into(), Some("example.com/shop".into()));
    laptop.cx.project = Some(laptop.engine.identify(&landmarks).unwrap());
    assert_ne!(desk.cx.project, laptop.cx.project);
    desk.say("Deploys go out on Tuesdays");
    laptop.say("日志保留三十天");

    desk.sync(&mut replica);
    laptop.sync(&mut replica);
    desk.sync(&mut replica);
    laptop.cx.project = Some(laptop.engine.identify(&landmarks).unwrap());
    assert_eq!([desk.active().len(), laptop.active().len(), replica.projects.len()], [2, 2, 1]);
    assert!(!format!("{replica:?}").contains("/dev/"));
}

#[test]
fn a_duplicate_that_each_machine_settles_its_own_way_keeps_one_copy() {
    let mut pair = Pair::new();
    let text = "Deploys go out on Tuesdays";
    pair.desk.say(text);
    pair.laptop.say(text);
    pair.converge();
    pair.converge();
    pair.desk.settle_first(Resolution::Merge);
    pair.laptop.settle_first(Resolution::Archive);
    pair.converge();
    assert_eq!(pair.desk.active().iter().filter(|active| *active == text).count(), 1);
    assert_eq!(pair.desk.problems(), []);
}
