//! One repository under several addresses, also where format 1 took them for several.

use std::fs;

use mem_core::sync::Replica;
use mem_core::{Context, Draft, ImportOptions, Landmarks, Origin, Project, Record, Timestamp};

use crate::user::User;

const GITHUB: &str = "https://github.com/team/shop";
/// Another address, that as it is written, and the usual one.
const ROUTES: [(&str, &str, &str); 4] = [
    ("git@github-work:team/shop.git", "github-work/team/shop", GITHUB),
    ("gh:team/shop", "gh/team/shop", GITHUB),
    ("work:shop", "work/shop", GITHUB),
    (
        "git@ssh.dev.azure.com:v3/team/web/shop",
        "ssh.dev.azure.com/v3/team/web/shop",
        "https://team.visualstudio.com/web/_git/shop",
    ),
];

fn user_with_aliases() -> User {
    let user = User::new();
    fs::write(user.folder(".ssh").join("config"), "Host github-work\n  HostName github.com\n")
        .unwrap();
    user.git("", "config --global url.https://github.com/.insteadOf gh:");
    user.git("", "config --global url.git@github-work:team/.insteadOf work:");
    user
}

impl User {
    fn checkout(&self, folder: &str, url: &str) -> Project {
        self.repository(folder, folder);
        self.git(folder, &format!("remote add origin {url}"));
        self.project(folder)
    }

    /// A project with one memory, known by its remote as that is written.
    fn project_of_format_1(&self, remote: &str) -> Project {
        let mut landmarks = Landmarks::new("shop", self.path("old").to_string_lossy());
        (landmarks.is_repository, landmarks.remote) = (true, Some(remote.to_owned()));
        let project = self.open().engine.identify(&landmarks).unwrap();
        self.remember_in(&project, "Deploys go out on Tuesdays.");
        project
    }

    fn remember_in(&self, project: &Project, text: &str) {
        let cx = Context::new(Some(project.clone()), Timestamp::now());
        self.open().engine.remember(&cx, &Draft::new(text, Origin::Direct)).unwrap();
    }
}

#[test]
fn every_address_gives_one_project_on_every_machine() {
    for (url, _, usual) in ROUTES {
        let user = user_with_aliases();
        let project = user.checkout("one", url);
        assert_eq!(user.checkout("two", usual), project, "{url}");
        assert_eq!(User::new().checkout("three", usual).id, project.id, "{url}");
    }
}

#[test]
fn a_project_that_was_stored_by_another_address_is_found_by_either() {
    for (url, written, usual) in ROUTES {
        for (first, second) in [(url, usual), (usual, url)] {
            let user = user_with_aliases();
            let old = user.project_of_format_1(written);
            assert_eq!(user.checkout("one", first), old, "{first}");
            assert_eq!(user.checkout("two", second), old, "{second}");
        }
    }
}

#[test]
fn a_sync_joins_it_with_that_of_a_machine_with_no_aliases() {
    for (url, written, usual) in ROUTES {
        let (one, other) = (user_with_aliases(), User::new());
        let (old, mut replica) = (one.project_of_format_1(written), Replica::default());
        other.remember_in(&other.checkout("shop", usual), "Invoices are PDFs.");
        let mut sync = |user: &User| {
            user.open().engine.sync(&Context::new(None, Timestamp::now()), &mut replica).unwrap();
        };
        sync(&one);
        sync(&other);
        assert_eq!(one.checkout("shop", url), old);
        [&one, &other, &one].into_iter().for_each(sync);
        for user in [one, other] {
            let cx = Context::new(Some(user.project("shop")), Timestamp::now());
            let here = mem_core::store::Filter::new(cx.scopes());
            assert_eq!(user.open().engine.count(&here).unwrap(), 2, "{url}");
        }
    }
}

#[test]
fn two_projects_that_were_one_repository_keep_their_memories_and_the_person_is_told() {
    let user = user_with_aliases();
    let (url, written, usual) = ROUTES[0];
    let old = [written, "github.com/team/shop"].map(|remote| user.project_of_format_1(remote));
    assert_eq!([user.checkout("one", url), user.checkout("two", usual)], old);
    assert_eq!([user.checkout("three", url), user.checkout("four", usual)], old);
    let mut home = user.open();
    let place = home.locate(&user.path("one")).unwrap();
    let hint = home.project_hint(&place).unwrap().unwrap();
    assert!(hint.contains(&format!("mem project merge {} {}", old[0].id, old[1].id)), "{hint}");
}

/// Imports one memory of `project`, as an export names it, and returns where it went.
fn import(user: &User, project: &Project) -> Project {
    let mut record = Record::new("Deploys go out on Tuesdays.");
    record.project_id = Some(project.id.clone());
    let (mut home, cx) = (user.open(), Context::new(None, Timestamp::now()));
    home.engine.import(&cx, vec![record], ImportOptions::default(), |_| {}).unwrap();
    home.engine.project_by_id(&project.id).unwrap().unwrap()
}

#[test]
fn an_export_of_format_1_finds_its_checkout_before_or_after_that_is_seen() {
    let (url, written, _) = ROUTES[0];
    let old = User::new().project_of_format_1(written);
    let user = user_with_aliases();
    assert_eq!(user.checkout("shop", url), import(&user, &old));
    let user = user_with_aliases();
    assert_eq!(import(&user, &old), user.checkout("shop", url));
}

#[test]
fn an_export_finds_its_checkout_in_another_store_though_the_remote_came_later() {
    let user = User::new();
    user.folder("shop");
    let old = user.project("shop");
    assert_eq!(user.checkout("shop", GITHUB), old);
    fs::write(user.environment.config_file(), "storage.path = 'second'").unwrap();
    assert_eq!(user.project("shop"), import(&user, &old));
}
