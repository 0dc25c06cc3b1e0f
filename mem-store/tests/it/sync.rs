//! Sync through a local bare repository, as a program that embeds mem does it.

mod races;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use mem_core::store::{Filter, Page};
use mem_core::{Draft, Origin, Scopes, Timestamp};
use mem_store::sync::{Audience, Error, Outgoing, SyncFailure, SyncOptions, SyncReport};
use mem_store::{Home, Place};
use tempfile::TempDir;

use crate::user::User;

const RULE: &str = "Use pnpm, not npm.";

fn bare_repository() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let url = mem_store::platform::real_path(folder.path()).to_str().unwrap().to_owned();
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    git.args(["init", "--quiet", "--bare", &url]);
    assert!(git.status().unwrap().success());
    (folder, url)
}

/// Has the repository at `url` run `script` before it takes a push.
fn before_each_push(url: &str, script: &str) {
    let hook = Path::new(url).join("hooks/pre-receive");
    std::fs::write(&hook, format!("#!/bin/sh\n{script}\n")).unwrap();
    mem_store::platform::set_mode(&hook, 0o700).unwrap();
}

/// One person's home, and their folder `shop`.
struct Machine {
    home: Home,
    place: Place,
    user: User,
}

impl Machine {
    fn of(name: &str) -> Self {
        let mut user = User::new();
        user.environment.git_author_name = Some(name.to_owned());
        let mut home = user.open();
        let place = home.locate(&user.folder("shop")).unwrap();
        Self { home, place, user }
    }

    fn say(&mut self, text: &str) {
        let cx = self.home.context(Some(&self.place), Timestamp::now());
        self.home.engine.remember(&cx, &Draft::new(text, Origin::Direct)).unwrap();
    }

    fn texts(&self) -> Vec<String> {
        let memories = self.home.engine.list(&Filter::new(Scopes::All), Page::ALL).unwrap();
        memories.into_iter().map(|memory| memory.text).collect()
    }

    fn sync(
        &mut self,
        url: &str,
        audience: Audience,
        consent: impl FnMut(Outgoing<'_>) -> bool,
    ) -> Result<SyncReport, SyncFailure> {
        let mut syncer = self.home.syncer(&self.place, Timestamp::now(), || {}).unwrap();
        let remote = syncer.remote_at(url, &self.place.root, audience).unwrap();
        syncer.sync(&remote, &SyncOptions::default(), consent)
    }
}

fn unasked(outgoing: Outgoing<'_>) -> bool {
    panic!("asked about {outgoing:?}")
}

#[test]
fn two_machines_exchange_memories_once_the_person_agrees() {
    let (_folder, url) = bare_repository();
    let (mut desk, mut laptop) = (Machine::of("dev"), Machine::of("dev"));
    desk.say(RULE);
    let failure = desk.sync(&url, Audience::Personal, |_| false).unwrap_err();
    assert!(matches!(failure.cause, Error::Declined), "{failure}");
    assert!(desk.home.remotes().unwrap().is_empty());

    let is_the_rule =
        |outgoing: Outgoing<'_>| matches!(outgoing, Outgoing::Personal { count: 1, .. });
    assert_eq!(desk.sync(&url, Audience::Personal, is_the_rule).unwrap().sent, 1);
    laptop.say("测试库的端口是 5433");
    let report = laptop.sync(&url, Audience::Personal, unasked).unwrap();
    assert_eq!((report.received, report.sent), (1, 1));
    assert_eq!(desk.sync(&url, Audience::Personal, unasked).unwrap().received, 1);
    assert_eq!(desk.texts(), laptop.texts());

    let [remote] = &desk.home.remotes().unwrap()[..] else { panic!() };
    assert_eq!((remote.url(), remote.failure()), (url, None));
    assert!(remote.synced_at().is_some() && !remote.is_upgradable());
}

#[test]
fn a_team_gets_what_was_shown_and_agreed_to_and_forgetting_ends_the_consent() {
    let (_folder, url) = bare_repository();
    let (mut lead, mut newcomer) = (Machine::of("lead"), Machine::of("newcomer"));
    lead.say(RULE);
    assert!(lead.sync(&url, Audience::Team, |_| false).unwrap().held_back);
    assert_eq!(newcomer.sync(&url, Audience::Team, unasked).unwrap().received, 0);

    let is_the_rule = |outgoing: Outgoing<'_>| matches!(outgoing, Outgoing::Team { memories: [one], author: "lead", .. } if one.text == RULE);
    assert_eq!(lead.sync(&url, Audience::Team, is_the_rule).unwrap().sent, 1);
    lead.say("Deploys go out on Tuesdays.");
    assert_eq!(lead.sync(&url, Audience::Team, unasked).unwrap().sent, 1);
    assert_eq!(newcomer.sync(&url, Audience::Team, unasked).unwrap().received, 2);

    let forgotten = lead.home.forget_remote(&lead.place, Audience::Team, || {}).unwrap().unwrap();
    assert_eq!(lead.home.former_remotes().unwrap()[0].url(), url);
    lead.say("Staging is on port 5433.");
    let mut syncer = lead.home.syncer(&lead.place, Timestamp::now(), || {}).unwrap();
    assert!(syncer.sync(&forgotten, &SyncOptions::default(), |_| false).unwrap().held_back);
}

#[test]
fn receiving_only_sends_nothing_and_a_failure_is_remembered() {
    let (folder, url) = bare_repository();
    let mut desk = Machine::of("dev");
    desk.say(RULE);
    let mut options = SyncOptions::default();
    options.receive_only = true;
    let mut syncer = desk.home.syncer(&desk.place, Timestamp::now(), || {}).unwrap();
    let remote = syncer.remote_at(&url, &desk.place.root, Audience::Personal).unwrap();
    let report = syncer.sync(&remote, &options, unasked).unwrap();
    assert_eq!((report.held_back, report.sent), (true, 0));

    drop(folder);
    let failure = syncer.sync(&remote, &options, unasked).unwrap_err();
    assert!(matches!(failure.cause, Error::Fetch { .. }), "{failure}");
    let remembered = syncer.remote(Audience::Personal).unwrap();
    assert_eq!(remembered.failure(), Some(&*failure.to_string()));
    assert!(remembered.synced_at().is_some());
}

#[test]
fn an_unattended_sync_ends_a_git_that_hangs_and_keeps_what_is_unsent() {
    let (_folder, url) = bare_repository();
    let mut desk = Machine::of("dev");
    desk.sync(&url, Audience::Personal, unasked).unwrap();
    desk.say(RULE);
    before_each_push(&url, "sleep 3600");
    let mut options = SyncOptions::default();
    options.unattended = Some(Duration::from_secs(1));
    let remote = desk.home.remotes().unwrap().remove(0);
    let mut syncer = desk.home.idle_syncer(Timestamp::now()).unwrap().unwrap();
    assert!(desk.user.open().idle_syncer(Timestamp::now()).unwrap().is_none());
    let failure = syncer.sync(&remote, &options, unasked).unwrap_err();
    assert!(failure.to_string().contains("no answer in time"), "{failure}");
    drop(syncer);
    assert_eq!(desk.home.unsent(&remote).unwrap().unwrap().memories, 1);
}
