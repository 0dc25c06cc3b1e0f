//! What mem assumes of git, checked against git.

use super::{RULE, Remote, git, write_script};
use crate::sandbox::{Sandbox, write};

#[test]
fn a_refused_push_names_the_cause_and_is_made_again() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.checkout("shop", "shop");
    shop.add(&[RULE]);
    let hook = remote.path.join("hooks/pre-receive");
    write_script(&hook, r"printf 'closed for \033[2Jrepairs\n'; exit 1");
    let said = shop.fails(&["sync", &remote.url]);
    assert!(said.contains("cannot push") && said.contains("repairs") && !said.contains('\x1b'));
    std::fs::remove_file(hook).unwrap();
    shop.ok(&["sync"]);
    assert!(remote.contents().contains(RULE));
}

#[test]
fn a_push_that_another_machine_overtakes_is_merged_and_made_again() {
    let (remote, desk, laptop) = (Remote::new(), Sandbox::of("dev"), Sandbox::of("dev"));
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    here.ok(&["sync", &remote.url]);
    there.add(&["Deploys go out on Tuesdays."]);
    there.ok(&["sync", &remote.url]);
    // The laptop's commit is taken back, and lands again between the desk's fetch and its push.
    let commit = remote.git(&["rev-parse", "main"]);
    remote.git(&["update-ref", "refs/heads/main", "main~"]);
    let overtake = format!("env -u GIT_QUARANTINE_PATH git update-ref refs/heads/main {commit}");
    write_script(&remote.path.join("hooks/pre-receive"), &format!("{overtake}rm \"$0\""));

    here.add(&[RULE]);
    assert!(here.ok(&["sync"]).contains("1 received, 1 sent"));
    assert!(remote.contents().contains("Tuesdays") && remote.contents().contains(RULE));
    assert_eq!(remote.commits(), 3);
}

#[test]
fn the_remotes_own_default_branch_is_used_whether_it_is_empty_or_has_a_readme() {
    for has_readme in [false, true] {
        let (remote, desk) = (Remote::with_branch("trunk"), Sandbox::of("dev"));
        if has_readme {
            remote.edit(|checkout| write(&checkout.join("README.md"), "Our notes"));
        }
        let shop = desk.project("shop");
        shop.add(&[RULE]);
        shop.ok(&["sync", &remote.url]);
        assert_eq!(remote.git(&["branch"]), "* trunk\n");
        assert!(remote.contents().contains(RULE));
        assert_eq!(remote.contents().contains("Our notes"), has_readme);
    }
}

#[test]
fn the_users_hooks_signing_and_line_ends_change_nothing_and_no_name_is_needed() {
    let (remote, mut desk, laptop) = (Remote::with_branch("trunk"), Sandbox::new(), Sandbox::new());
    for hook in ["pre-commit", "pre-push", "post-checkout"] {
        write_script(&desk.home.join("hooks").join(hook), "exit 1");
    }
    write(&desk.home.join("everything"), "*\n");
    let settings = "[core]\nhooksPath = ~/hooks\nautocrlf = true\nexcludesFile = ~/everything\n\
                    [commit]\ngpgSign = true\n[push]\ngpgSign = true\ndefault = nothing\n\
                    [gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[color]\nui = always\n\
                    [safe]\nbareRepository = explicit\n[clone]\ndefaultRemoteName = upstream\n\
                    [protocol]\nversion = 0\n[init]\ndefaultBranch = develop\n";
    let rewrite = format!("[url \"{}\"]\ninsteadOf = notes:mine\n", remote.url);
    write(&desk.home.join(".gitconfig"), format!("{settings}{rewrite}"));
    let code = desk.checkout("shop", "shop").path;
    // As when mem is run from one of the project's own git hooks.
    desk.env.extend([("GIT_DIR", code.join(".git").into()), ("USER", "login".into())]);

    let shop = desk.project("shop");
    shop.add(&["Two lines,\nin one memory."]);
    shop.ok(&["sync", "notes:mine"]);
    let there = laptop.checkout("shop", "shop");
    there.ok(&["sync", &remote.url]);
    assert_eq!(there.known(), ["Two lines,\nin one memory."]);
    assert!(remote.log().contains("Author: login") && !remote.log().contains('\r'));
    assert_eq!(git(&code, &["count-objects"]), "0 objects, 0 kilobytes\n");
}

#[test]
fn an_address_that_looks_like_an_option_stays_an_address() {
    let desk = Sandbox::of("dev");
    let shop = desk.project("shop");
    git(&shop.path, &["init", "--bare", "./--notes.git"]);
    assert!(shop.ok(&["sync", "--", "--notes.git"]).contains("shop/--notes.git"));
    let said = shop.fails(&["sync", "--", "--upload-pack=x:y"]);
    assert!(said.contains("strange hostname"), "{said}");
}

#[test]
fn a_password_in_an_address_is_never_shown() {
    let (remote, desk) = (Remote::new(), Sandbox::new());
    let url = "https://dev:s3cret-token@example.com/notes.git";
    // Git is sent to the local repository instead.
    write(&desk.home.join(".gitconfig"), format!("[url \"{}\"]\ninsteadOf = {url}\n", remote.url));
    let shop = desk.project("shop");
    let mut outputs = vec![shop.run(&["sync", url])];
    std::fs::remove_dir_all(&remote.path).unwrap();
    let commands =
        [&["sync"][..], &["sync", "--list", "--json"], &["status"], &["sync", "--forget"]];
    outputs.extend(commands.map(|args| shop.run(args)));
    for said in outputs.iter().map(|output| format!("{output:?}")) {
        assert!(
            said.contains("https://example.com/notes.git") && !said.contains("s3cret"),
            "{said}"
        );
    }
    assert!(!desk.holds("s3cret"));
}
