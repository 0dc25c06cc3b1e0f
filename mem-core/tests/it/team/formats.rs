//! The fields that format 1 lacks, between teammates.

use mem_core::sync::{Replica, TeamReplica};
use mem_core::{Memory, Trust};

use super::Team;
use crate::desk::{Desk, strings};
use crate::import::backed;

const CALL: &str = "Bash(make deploy)";

impl Team {
    fn forbid(&mut self) {
        self.lead.edit(&self.rule, |edit| edit.forbids = Some(strings(&[CALL])));
        self.meet();
    }

    fn accept(&mut self) -> Memory {
        let read = [self.newcomer.get(&self.rule)];
        assert_eq!(self.newcomer.engine.accept(&self.newcomer.cx, &read).unwrap(), 1);
        self.newcomer.get(&self.rule)
    }
}

#[test]
fn a_backed_save_leaves_once_it_is_confirmed_and_without_its_quote() {
    let (mut desk, mut replica) = (Desk::new(), TeamReplica::default());
    let memory = desk.own(&backed());
    assert_eq!(desk.share("lead", &mut replica).sent, []);
    desk.edit(&memory, |edit| edit.pinned = Some(true));
    desk.share("lead", &mut replica);
    let mut teammate = Desk::new();
    teammate.share("newcomer", &mut replica);
    let theirs = teammate.get(&memory);
    assert_eq!((&theirs.when, &theirs.forbids), (&memory.when, &memory.forbids));
    assert_eq!(theirs.expires_at, memory.expires_at);
    assert_eq!((theirs.quote, theirs.source, theirs.turn), (None, None, None));
    assert!(!format!("{replica:?}").contains("强推") && !teammate.pauses("git push --force"));
}

#[test]
fn a_call_that_a_teammate_forbids_later_needs_accepting_again() {
    let mut team = Team::new();
    team.accept();
    team.forbid();
    assert!(team.newcomer.get(&team.rule).is_unaccepted() && !team.newcomer.pauses("make deploy"));
    assert_eq!(team.accept().forbids, [CALL]);

    team.lead.edit(&team.rule, |edit| edit.forbids = Some(vec![]));
    team.meet();
    assert_eq!(team.newcomer.get(&team.rule).forbids, [""; 0]);
}

#[test]
fn a_hint_for_a_teammates_memory_outlasts_their_edits() {
    let mut team = Team::new();
    team.newcomer.edit(&team.rule, |edit| edit.when = Some(strings(&["添加依赖"])));
    for topic in ["tools", "build"] {
        team.lead.edit(&team.rule, |edit| edit.topics = Some(strings(&[topic])));
        team.meet();
    }
    let memory = team.newcomer.get(&team.rule);
    assert_eq!((memory.when, memory.topics), (strings(&["添加依赖"]), strings(&["build"])));
}

#[test]
fn in_format_1_they_stay_here_until_the_move() {
    let mut team = Team::new();
    team.replica.is_format_1 = true;
    team.lead.edit(&team.rule, |edit| edit.forbids = Some(strings(&[CALL])));
    let synced = team.lead.share("lead", &mut team.replica);
    assert!(synced.is_partial && synced.sent.is_empty());
    team.replica.is_format_1 = false;
    team.meet();
    assert_eq!(team.newcomer.get(&team.rule).forbids, [CALL]);
}

#[test]
fn a_teammates_rewording_in_format_1_takes_nothing_and_gains_no_authority() {
    let mut team = Team::new();
    team.replica.is_format_1 = true;
    team.lead.edit(&team.rule, |edit| edit.forbids = Some(strings(&[CALL])));
    team.newcomer.reword(&team.rule, "Use bun, not npm");
    team.newcomer.share("newcomer", &mut team.replica);
    team.lead.share("lead", &mut team.replica);
    assert_eq!(team.lead.get(&team.rule).trust, Trust::Likely);
    let forbids = Vec::from_iter(team.lead.all().into_iter().map(|memory| memory.forbids));
    assert_eq!(forbids, [[CALL]; 2]);
}

#[test]
fn a_machine_that_knows_less_of_a_version_leaves_it_alone() {
    let (mut team, mut laptop, mut personal) = (Team::new(), Desk::new(), Replica::default());
    personal.is_format_1 = true;
    team.forbid();
    team.lead.sync(&mut personal);
    laptop.sync(&mut personal);
    assert_eq!(laptop.share("lead", &mut team.replica).sent, []);
}
