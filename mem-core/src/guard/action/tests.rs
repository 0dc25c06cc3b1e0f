use proptest::prelude::*;

use super::{Action, Effects, effects};

fn run(command: &str) -> Effects {
    effects(&Action::Run { command })
}

impl Effects {
    fn uses(&self, option: &str) -> bool {
        self.invocations.iter().any(super::use_of(option)) || self.added(option).is_some()
    }
}

#[test]
fn lists_programs_without_their_wrappers() {
    let effects = run("cd api && sudo env A=1 uv run pytest -q | tee log; ./bin/uv sync; $CC x.c");
    let commands: Vec<_> = effects.commands().map(|(_, command)| command).collect();
    assert_eq!(commands, ["uv run", "pytest", "tee log"]);
}

#[test]
fn follows_cd() {
    let effects =
        run("ls; (cd web && make > out 2>&1); cd api/src; rm ../a ../../../b 2>/dev/null");
    assert_eq!(effects.folders, ["", "web", "api/src"]);
    assert_eq!(effects.written, ["web/out", "api/a", "../b"]);
    assert_eq!(run("cd /srv/app && touch a").written, ["/srv/app/a"]);
    assert_eq!(run("cd ~/app && touch a").folders, [""; 0]);
}

#[test]
fn reads_a_long_script_and_a_long_heredoc() {
    assert!(run(&format!("{}npm i", "echo 'a b' | grep -c a\n".repeat(1_000))).uses("npm"));
    assert!(run(&format!("cat > a <<'E'\n{}E\nnpm i", "a line\n".repeat(20_000))).uses("npm"));
}

#[test]
fn gives_up_on_endless_nesting() {
    for (open, close) in [("$(", ")"), ("( ", " )"), ("\"$(a ", ")\""), ("a | ", " |")] {
        let command = format!("{}npm i{}", open.repeat(50_000), close.repeat(50_000));
        assert_eq!(run(&command), Effects::default());
    }
    assert!(!run(&format!("{}npm i", "sudo ".repeat(100))).uses("npm"));
}

proptest! {
    #[test]
    fn a_quoted_message_runs_nothing(message in "(npm i|[ ;&|`$()\"\n<>]|[^'\\pC]){0,20}") {
        let effects = run(&format!("git commit -m '{message}'"));
        prop_assert_eq!(effects.programs, ["git"]);
    }

    #[test]
    fn an_edit_that_changes_nothing_adds_nothing(
        path in "package\\.json|Cargo\\.toml|go\\.mod|pom\\.xml|Gemfile|build\\.gradle|pubspec\\.yaml",
        text in "(moment|dependencies|[\"'=:{}<>\\[\\]\n .^1]|\\PC){0,30}",
    ) {
        let edit = Action::Edit { path: &path, before: &text, after: &text };
        prop_assert!(!effects(&edit).uses("moment"));
    }
}
