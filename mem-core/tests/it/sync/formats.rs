//! The fields that format 1 lacks, between one person's machines.

use jiff::SignedDuration;
use mem_core::sync::{Replica, Synced};
use mem_core::{Memory, Origin, Retention, Status};
use serde_json::json;

use crate::desk::{Desk, ids, strings};
use crate::import::backed;

/// A backed save on the desk, which the laptop has received. A laptop that got it in format 1 knows
/// no more of it than an older mem does.
struct Pair {
    desk: Desk,
    laptop: Desk,
    replica: Replica,
    memory: Memory,
}

impl Pair {
    fn in_format(format: u8) -> Self {
        let (mut desk, mut replica) = (Desk::new(), Replica::default());
        replica.is_format_1 = format == 1;
        let memory = desk.own(&backed());
        let mut pair = Self { desk, laptop: Desk::new(), replica, memory };
        pair.settle();
        pair
    }

    /// Both sync until neither has more to say, and give their versions.
    #[track_caller]
    fn settle(&mut self) -> [Memory; 2] {
        for _ in 0..2 {
            self.desk.sync(&mut self.replica);
            self.laptop.sync(&mut self.replica);
        }
        [&mut self.desk, &mut self.laptop].map(|machine| {
            let Synced { received, sent, .. } = machine.sync(&mut self.replica);
            assert_eq!((received, sent), (0, vec![]));
            machine.get(&self.memory)
        })
    }
}

fn added(memory: &Memory) -> serde_json::Value {
    let Memory { when, forbids, quote, source, turn, expires_at, .. } = memory;
    json!([when, forbids, quote, source, turn, expires_at])
}

impl Desk {
    fn expire(&mut self, memory: &Memory) -> Vec<Memory> {
        self.engine.expire(&self.cx, &memory.scope, &Retention::default(), &[], |_| None).unwrap()
    }
}

#[test]
fn each_field_changes_the_revision() {
    let revision = |line| Desk::new().own(&line).revision;
    let changes = json!({
        "when": [], "forbids": [], "quote": "no", "source": "x", "turn": 4, "expires_at": null,
        "confidence": 0.5,
    });
    for (name, value) in changes.as_object().unwrap() {
        let mut line = backed();
        line[name] = value.clone();
        assert_ne!(revision(line), revision(backed()), "{name}");
    }
}

#[test]
fn in_format_2_they_travel_merge_and_can_be_cleared() {
    let mut pair = Pair::in_format(2);
    assert_eq!(pair.laptop.get(&pair.memory), pair.memory);
    pair.desk.edit(&pair.memory, |edit| edit.when = Some(strings(&["rebasing"])));
    pair.laptop
        .edit(&pair.memory, |edit| (edit.forbids, edit.expires_at) = (Some(vec![]), Some(None)));
    let [desk, laptop] = pair.settle();
    assert_eq!(added(&desk), json!([["rebasing"], [], "别再强推了", "notes.md", 3, null]));
    assert!(desk == laptop && desk.is_backed());
}

#[test]
fn in_format_1_they_stay_here_through_edits_from_elsewhere() {
    let mut pair = Pair::in_format(1);
    assert!(pair.desk.sync(&mut pair.replica).is_partial);
    pair.laptop.reword(&pair.memory, "Shared branches are never rewritten");
    let [desk, laptop] = pair.settle();
    assert_eq!((&desk.text, added(&desk)), (&laptop.text, added(&pair.memory)));

    pair.desk.edit(&pair.memory, |edit| edit.when = Some(strings(&["rebasing"])));
    pair.laptop.edit(&pair.memory, |edit| edit.pinned = Some(true));
    pair.laptop.sync(&mut pair.replica);
    let [desk, laptop] = pair.settle();
    assert!(desk.pinned && desk.when == ["rebasing"] && desk.forbids == pair.memory.forbids);
    assert_eq!(added(&laptop), json!([[], [], null, null, null, null]));
    assert!(!format!("{:?}", pair.replica).contains("强推"));
}

#[test]
fn after_the_move_each_machine_has_what_the_other_kept() {
    for laptop_edits_first in [false, true] {
        let mut pair = Pair::in_format(1);
        pair.laptop.edit(&pair.memory, |edit| edit.when = Some(strings(&["rebasing"])));
        pair.settle();
        pair.replica.is_format_1 = false;
        if laptop_edits_first {
            pair.laptop.edit(&pair.memory, |edit| edit.topics = Some(strings(&["git"])));
            pair.laptop.sync(&mut pair.replica);
        }
        let [mut desk, laptop] = pair.settle();
        assert!(desk == laptop && laptop.is_backed());
        desk.when.sort();
        assert_eq!(desk.when, ["pushing a branch", "rebasing"]);

        pair.laptop.edit(&pair.memory, |edit| edit.forbids = Some(vec![]));
        assert!(pair.settle().iter().all(|memory| memory.forbids.is_empty()));
    }
}

#[test]
fn what_a_model_adds_where_the_quote_is_unknown_gets_no_backing() {
    let mut pair = Pair::in_format(1);
    let text = pair.memory.text.clone();
    pair.laptop.save(Origin::Agent, &text, |draft| draft.rejects = strings(&["rebase"]));
    let [desk, _] = pair.settle();
    assert_eq!((desk.is_backed(), desk.rejects), (false, strings(&["rebase"])));
}

#[test]
fn words_that_were_changed_in_the_replica_lose_the_quote() {
    for format in [1, 2] {
        let mut pair = Pair::in_format(format);
        pair.replica.memories.get_mut(&pair.memory.id).unwrap().memory.text = "Push freely".into();
        let [desk, _] = pair.settle();
        assert_eq!((&*desk.text, desk.quote), ("Push freely", None));
    }
}

#[test]
fn a_merge_keeps_a_quote_with_its_own_confidence() {
    let (mut desk, mut laptop, mut replica) = (Desk::new(), Desk::new(), Replica::default());
    let mut asked_for = backed();
    asked_for["confidence"] = json!(0.5);
    let memory = desk.own(&asked_for);
    laptop.tick();
    laptop.own(&json!({ "text": memory.text, "origin": "agent" }));
    desk.sync(&mut replica);
    laptop.sync(&mut replica);
    desk.sync(&mut replica);
    let merged = desk.get(&memory);
    assert_eq!((added(&merged), merged.confidence), (added(&memory), 0.5));
    assert_eq!(laptop.all(), [merged]);
}

#[test]
fn an_erased_turn_is_known_wherever_the_turn_was_and_is_kept_from_format_1() {
    for format in [1, 2] {
        let mut pair = Pair::in_format(format);
        pair.laptop.erase(&pair.memory);
        pair.laptop.sync(&mut pair.replica);
        pair.desk.sync(&mut pair.replica);
        assert!(pair.desk.engine.is_erased_turn("s1", 3).unwrap());
        let travels = pair.replica.tombstones.iter().any(|one| one.mark.starts_with("turn:"));
        assert_eq!(travels, format == 2);
    }
}

#[test]
fn a_memory_is_archived_at_its_end_and_has_none_once_it_is_restored() {
    for format in [1, 2] {
        let mut pair = Pair::in_format(format);
        pair.desk.edit(&pair.memory, |edit| edit.pinned = Some(true));
        assert_eq!(pair.desk.expire(&pair.memory), []);
        let end = pair.memory.expires_at.unwrap();
        (pair.desk.cx.now, pair.laptop.cx.now) = (end, end);
        assert_eq!(pair.desk.expire(&pair.memory)[0].status, Status::Archived);
        pair.settle();
        pair.laptop.engine.restore(&pair.laptop.cx, &ids(&[&pair.memory])).unwrap();
        assert!(pair.settle().iter().all(|one| one.is_active() && one.expires_at.is_none()));
    }
}

#[test]
fn more_time_outlasts_an_archiving_that_had_not_heard_of_it() {
    let mut pair = Pair::in_format(2);
    let end = pair.memory.expires_at.unwrap();
    pair.laptop.edit(&pair.memory, |edit| {
        edit.expires_at = Some(Some(end + SignedDuration::from_hours(48)))
    });
    pair.desk.cx.now = end;
    pair.desk.expire(&pair.memory);
    assert!(pair.settle().iter().all(Memory::is_active));
}
