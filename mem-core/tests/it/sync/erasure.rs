//! Erased words leave the other memories that mem copied them to, on every machine.

use mem_core::{Memory, Resolution};

use super::Pair;
use crate::desk::{Desk, ids, strings};

impl Desk {
    /// Saves a choice that takes the place of `old`.
    fn replace(&mut self, old: &Memory, text: &str) -> Memory {
        self.say_with(text, |draft| draft.replaces = vec![old.id.to_string()])
    }

    fn find(&self, words: &str) -> Memory {
        self.all().into_iter().find(|memory| memory.text.contains(words)).unwrap()
    }
}

impl Pair {
    fn holds(&self, words: &str) -> bool {
        format!("{} {} {:?}", self.desk.dump(), self.laptop.dump(), self.replica).contains(words)
    }

    /// A decision that both machines have.
    fn decide(&mut self) -> Memory {
        let rejects = strings(&["Zorblax"]);
        let decision = self.desk.say_with("Use Paddle for billing", |it| it.rejects = rejects);
        self.converge();
        decision
    }
}

#[test]
fn a_wording_that_lost_a_clash_leaves_the_history_of_a_machine_that_built_on_it() {
    for builds_by_rewording in [true, false] {
        let (mut pair, mut server) = (Pair::new(), Desk::skewed(-30));
        pair.laptop.reword(&pair.memory, "Zorblax 的库在 6000 端口");
        pair.desk.reword(&pair.memory, "It listens on port 7000");
        pair.laptop.sync(&mut pair.replica);
        server.sync(&mut pair.replica);
        pair.desk.sync(&mut pair.replica);
        pair.desk.erase(&pair.desk.find("Zorblax"));
        server.edit(&pair.memory, |edit| match builds_by_rewording {
            true => edit.text = Some("It listens on port 8000".into()),
            false => edit.pinned = Some(true),
        });
        server.sync(&mut pair.replica);
        pair.converge();
        server.sync(&mut pair.replica);
        assert!(!pair.holds("Zorblax") && !server.dump().contains("Zorblax"));
        assert_eq!(server.all(), pair.desk.all());
        assert_eq!(server.active().len(), 1 + usize::from(builds_by_rewording));
    }
}

#[test]
fn heirs_lose_the_rejection_that_they_took_over_even_those_that_the_eraser_never_saw() {
    for laptop_syncs_first in [true, false] {
        let mut pair = Pair::new();
        let first = pair.decide();
        let second = pair.desk.replace(&first, "Use Stripe for billing");
        pair.converge();
        let third = pair.laptop.replace(&second, "账单改用 Adyen");
        assert!(third.rejects.contains(&"Zorblax".to_owned()));
        pair.laptop.edit(&second, |edit| edit.topics = Some(strings(&["money"])));
        if laptop_syncs_first {
            pair.laptop.sync(&mut pair.replica);
        }
        pair.desk.erase(&first);
        assert!(!pair.desk.dump().contains("Zorblax"));
        pair.converge();
        assert!(!pair.holds("Zorblax"));
        assert!(pair.desk.get(&third).is_active());
        assert_eq!(pair.desk.get(&second).topics, ["money"]);
    }
}

#[test]
fn so_does_what_a_clash_left_of_an_heir_that_is_erased_too() {
    let (mut pair, mut server) = (Pair::new(), Desk::skewed(-30));
    let first = pair.decide();
    let heir = pair.desk.replace(&first, "Use Stripe for billing");
    // After this, only the heir's history says what it replaced.
    pair.desk.engine.restore(&pair.desk.cx, &ids(&[&first])).unwrap();
    pair.converge();
    server.sync(&mut pair.replica);
    pair.desk.reword(&heir, "Use Adyen for billing");
    pair.laptop.reword(&heir, "Use Mollie for billing");
    pair.converge();
    server.erase(&first);
    server.erase(&heir);
    server.sync(&mut pair.replica);
    pair.converge();
    assert!(pair.desk.find("for billing").is_active());
    assert!(!pair.holds("Zorblax") && !server.dump().contains("Zorblax"));
}

#[test]
fn an_heir_keeps_a_rejection_that_it_states_or_is_given_again() {
    let mut pair = Pair::new();
    let first = pair.decide();
    let heir = pair.desk.replace(&first, "Use Stripe for billing");
    pair.converge();
    pair.desk.erase(&first);
    pair.desk.edit(&heir, |edit| edit.rejects = Some(strings(&["Zorblax"])));
    pair.converge();
    assert_eq!(pair.laptop.get(&heir).rejects, ["Zorblax"]);

    let old = pair.desk.say("Use pnpm, not npm");
    let new = pair.desk.replace(&old, "Use bun, not npm");
    pair.desk.erase(&old);
    assert!(pair.desk.pauses("npm install") && pair.desk.get(&new).rejects == ["npm"]);
}

#[test]
fn the_cause_of_an_archiving_goes_if_it_quotes_what_is_erased() {
    let mut pair = Pair::new();
    let (deal, cx) = (pair.desk.say("Zorblax buys us in May"), pair.laptop.tick());
    pair.converge();
    let why = Some("moot, as Zorblax buys us in May");
    pair.laptop.engine.archive(&cx, &ids(&[&pair.memory]), why).unwrap();
    pair.laptop.sync(&mut pair.replica);
    pair.desk.erase(&deal);
    pair.converge();
    assert!(!pair.holds("Zorblax"));
}

#[test]
fn a_twin_and_an_heir_that_keep_its_words_are_named() {
    let mut pair = Pair::new();
    let text = "Deploys go out on Tuesdays";
    let own = pair.desk.say(text);
    let twin = pair.laptop.say_with(text, |draft| draft.reason = Some("Zorblax audits".into()));
    pair.converge();
    assert_eq!(pair.desk.engine.echoes(std::slice::from_ref(&twin)).unwrap().len(), 2);
    pair.desk.settle_first(Resolution::Merge);
    pair.desk.reword(&own, "Deploys go out on Fridays");
    pair.desk.erase(&twin);
    assert_eq!(pair.desk.engine.echoes(&[twin]).unwrap(), ids(&[&own]));
}

#[test]
fn a_request_after_a_second_erasure_stands_although_the_first_had_a_faster_clock() {
    let mut pair = Pair::new();
    pair.desk.erase(&pair.memory);
    pair.converge();
    let again = pair.laptop.say(&pair.memory.text);
    pair.laptop.erase(&again);
    pair.laptop.say(&pair.memory.text);
    pair.converge();
    assert_eq!(pair.desk.active(), [pair.memory.text]);
}

#[test]
fn a_wording_that_is_erased_in_a_project_leaves_a_global_memorys_history() {
    let mut pair = Pair::new();
    let global = pair.laptop.say_with("Zorblax pays late", |draft| draft.global = true);
    pair.laptop.reword(&global, "Some customers pay late");
    let own = pair.desk.say("Zorblax pays late");
    pair.desk.erase(&own);
    pair.converge();
    assert!(!pair.holds("Zorblax") && pair.desk.get(&global).is_active());
}
