//! Which project a folder is, with real git. No remote here is ever contacted.

mod remotes;

use std::fs;
use std::process::Command;

use mem_core::store::Filter;
use mem_core::{Draft, Origin, Project, Timestamp};

use crate::user::User;

impl User {
    fn git(&self, folder: &str, arguments: &str) {
        let output = Command::new("git")
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments.split(' '))
            .current_dir(self.folder(folder))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &self.environment.user_home)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }

    /// A repository with a root commit of its own.
    fn repository(&self, folder: &str, message: &str) {
        self.git(folder, "init -b main");
        self.git(folder, &format!("commit --allow-empty -m {message}"));
    }

    fn project(&self, folder: &str) -> Project {
        self.open().locate(&self.path(folder)).unwrap().project
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }
}

#[test]
fn a_repository_is_one_project_from_every_sub_folder_worktree_link_and_clone() {
    let user = User::new();
    user.repository("我的 shop", "first");
    user.folder("我的 shop/src/deep");
    user.git("我的 shop", "worktree add -b login ../login");
    user.git("我的 shop", "clone . ../clone");
    let project = user.project("login");
    assert_eq!(project.name, "我的 shop");
    for folder in ["我的 shop", "我的 shop/src/deep", "clone"] {
        assert_eq!(user.project(folder), project, "{folder}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(user.path("我的 shop/src"), user.path("link")).unwrap();
        assert_eq!(user.project("link/deep"), project);
    }

    let place = user.open().locate(&user.folder("login/src")).unwrap();
    assert_eq!(place.branch.as_deref(), Some("login"));
    assert_eq!(place.relative(&user.path("login/src/new/../a.rs")).as_deref(), Some("src/a.rs"));
    assert_eq!(place.relative(&user.path("login/../clone/a.rs")), None);
}

#[test]
fn a_project_stays_the_same_as_it_grows_up() {
    let user = User::new();
    user.folder("draft");
    let project = user.project("draft");
    user.rename("draft", "shop");
    assert_eq!(user.project("shop"), project);
    for step in [
        "init -b main",
        "commit --allow-empty -m first",
        "remote add origin https://example.com/team/shop.git",
        "remote set-url origin git@example.com:team/store.git",
    ] {
        user.git("shop", step);
        assert_eq!(user.project("shop"), project, "after {step}");
    }
    user.rename("shop", "store");
    assert_eq!(user.project("store"), project);

    user.git("store", "clone . ../by-root");
    user.git("by-remote", "init");
    user.git("by-remote", "remote add origin https://example.com/Team/store");
    assert_eq!([user.project("by-root"), user.project("by-remote")], [project.clone(), project]);
}

#[test]
fn two_machines_give_a_repository_the_same_id() {
    let ids = ["git@example.com:team/shop.git", "https://example.com/team/shop"].map(|remote| {
        let user = User::new();
        user.repository("shop", "first");
        user.git("shop", &format!("remote add origin {remote}"));
        user.project("shop").id
    });
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn likeness_joins_no_projects() {
    let user = User::new();
    user.repository("work/api", "work");
    user.repository("play/api", "play");
    user.repository("work/api/nested", "nested");
    user.repository("template", "template");
    for name in ["one", "two"] {
        user.git("", &format!("clone template {name}"));
        user.git(name, &format!("remote set-url origin https://example.com/team/{name}"));
    }
    let plain = ["新闻", "暂存", "plain/api", "plain/api/docs"];
    plain.iter().for_each(|folder| drop(user.folder(folder)));
    let folders = [&["work/api", "play/api", "work/api/nested", "one", "two"][..], &plain].concat();
    let ids = || folders.iter().map(|folder| user.project(folder).id).collect::<Vec<_>>();
    let first = ids();
    assert_eq!(std::collections::BTreeSet::from_iter(&first).len(), folders.len());
    fs::remove_file(user.environment.home.join("state.db")).unwrap();
    assert_eq!(ids(), first);
}

#[test]
fn what_comes_to_the_path_of_a_project_that_left_is_another() {
    type Make = fn(&User, &str);
    let repository: Make = |user, message| user.repository("api", message);
    let plain: Make = |user, _| drop(user.folder("api"));
    for (case, (first, is_moved, second)) in [
        (repository, false, repository),
        (repository, false, plain),
        (repository, true, repository),
        (plain, true, plain),
        (plain, true, repository),
    ]
    .into_iter()
    .enumerate()
    {
        let user = User::new();
        first(&user, "old");
        let old = user.project("api");
        user.rename("api", "moved");
        if is_moved {
            assert_eq!(user.project("moved"), old, "case {case}");
        }
        // Old transcripts still name the path.
        assert_eq!(user.project("api"), old, "case {case}");
        second(&user, "new");
        assert_ne!(user.project("api").id, old.id, "case {case}");
    }
}

#[test]
fn a_session_outside_git_stays_in_the_folder_where_it_started() {
    let user = User::new();
    user.repository("notes/shop", "first");
    let (start, inside) = (user.path("notes"), user.folder("notes/drafts"));
    let locate = |folder| user.open().locate_session(folder, &start).unwrap().project;
    assert_eq!(locate(&inside), user.project("notes"));
    assert_eq!(locate(&user.path("notes/shop")), user.project("notes/shop"));
}

#[test]
fn a_session_keeps_its_repository_in_a_submodule_or_any_other_inside_it() {
    let user = User::new();
    for folder in ["shop", "widgets", "shop/vendor/lib"] {
        user.repository(folder, folder);
    }
    user.git("shop", "-c protocol.file.allow=always submodule add ../widgets widgets");
    user.git("shop", "worktree add -b login trees/login");
    user.repository("shop/trees/login/lib", "lib");
    let locate = |folder, start| {
        user.open().locate_session(&user.folder(folder), &user.folder(start)).unwrap()
    };
    let shop = locate("shop", "shop");
    for folder in ["shop/widgets", "shop/vendor/lib/src"] {
        assert_eq!(locate(folder, "shop/docs"), shop);
        assert_ne!(locate(folder, folder).project, shop.project);
    }
    let in_worktree = locate("shop/trees/login/lib", "shop");
    assert_eq!(
        (in_worktree.project, in_worktree.branch),
        (shop.project.clone(), Some("login".into()))
    );
    assert_eq!(locate("widgets", "shop").project, user.project("widgets"));

    user.repository("", "dotfiles");
    assert_eq!(locate("shop", ""), shop);
}

#[test]
fn a_removed_worktree_is_still_its_repository_and_ignored_with_it() {
    let user = User::new();
    user.repository("shop", "first");
    let project = user.project("shop");
    for (name, seen_from) in [("login", "login"), ("cart", "shop")] {
        user.git("shop", &format!("worktree add ../{name}"));
        user.project(seen_from);
        user.git("shop", &format!("worktree remove ../{name}"));
        assert_eq!(
            [user.project(name), user.project(&format!("{name}/src"))],
            [project.clone(), project.clone()]
        );
    }
    user.folder("cart");
    assert_ne!(user.project("cart"), project);

    fs::write(user.environment.config_file(), "capture.ignore = ['~/shop']").unwrap();
    assert!(user.open().locate(&user.path("login/src")).unwrap().ignored);
}

#[test]
fn git_is_not_asked_about_a_known_folder() {
    let user = User::new();
    user.repository("shop", "first");
    user.git("shop", "remote add origin https://example.com/old");
    let remote = || {
        user.project("shop");
        user.open().engine.projects().unwrap()[0].remotes().collect::<String>()
    };
    assert_eq!(remote(), "example.com/old");

    // Only git could tell of a change that keeps the size and the time of its settings.
    let config = user.path("shop/.git/config");
    let modified = config.metadata().unwrap().modified().unwrap();
    user.git("shop", "remote set-url origin https://example.com/new");
    let file = fs::File::options().write(true).open(config).unwrap();
    file.set_modified(modified).unwrap();
    assert_eq!(remote(), "example.com/old");
    file.set_modified(modified + std::time::Duration::from_secs(5)).unwrap();
    assert_eq!(remote(), "example.com/new");
}

#[test]
fn merged_projects_share_their_folders_and_memories() {
    let user = User::new();
    let mut home = user.open();
    let [from, into] = ["old", "new"].map(|name| {
        let place = home.locate(&user.folder(name)).unwrap();
        let cx = home.context(Some(&place), Timestamp::now());
        for text in ["Deploys go out on Tuesdays", name] {
            home.engine.remember(&cx, &Draft::new(text, Origin::Direct)).unwrap();
        }
        (place.project, cx)
    });
    assert_eq!(home.engine.merge_projects(&into.1, &from.0, &into.0).unwrap(), 2);
    assert_eq!([user.project("old"), user.project("new")], [into.0.clone(), into.0]);
    assert_eq!(home.engine.projects().unwrap().len(), 1);
    assert_eq!(home.engine.count(&Filter::new(into.1.scopes())).unwrap(), 3);
}
