use jiff::Timestamp;
use proptest::prelude::*;

use super::check_forbids;
use crate::language::words::rows;
use crate::stance::stance;
use crate::{Kind, Memory, MemoryId, Origin, Scope, Status};

fn said(text: &str) -> Memory {
    let (id, now) = (MemoryId::default(), Timestamp::UNIX_EPOCH);
    let memory = Memory::new(id, Scope::Global, Kind::Fact, Origin::Direct, text.to_owned(), now);
    Memory { rejects: stance(text).rejected, ..memory }
}

fn guarded(memory: &Memory) -> Vec<String> {
    memory.guarded().iter().map(ToString::to_string).collect()
}

#[test]
fn reads_each_rule_of_the_table() {
    let mut wrong = Vec::new();
    for row in rows(include_str!("rules.txt")) {
        let (text, expected) = row.split_once(" ¦ ").unwrap_or((row, ""));
        let found = guarded(&said(text)).join(", ");
        if found != expected {
            wrong.push(format!("{row}\n    {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_rule_until_some_day_guards_if_the_memory_ends_then() {
    let freeze =
        Memory { expires_at: Some(Timestamp::MAX), ..said("Don't push to main until Friday") };
    assert_eq!(guarded(&freeze), ["pushes to main"]);
}

#[test]
fn only_an_active_memory_with_authority_guards() {
    let forbids = ["Bash(git push:*)", "Write(/db/**)", "Fetch(example.com)"].map(str::to_owned);
    let rule = Memory { forbids: forbids.to_vec(), ..said("Leave releases to me") };
    assert_eq!(guarded(&rule), ["`git push`", "edits to db/**"]);
    let by_a_model = Memory { origin: Origin::Agent, trust: crate::Trust::Likely, ..rule.clone() };
    assert_eq!(guarded(&by_a_model), [""; 0]);
    assert_eq!(guarded(&Memory { status: Status::Archived, ..rule }), [""; 0]);
}

#[test]
fn a_refused_pattern_is_told_its_fault() {
    for (cause, patterns) in [
        ("write Bash(command)", &["git push", "Read(.env)", "Bash(git push", ""][..]),
        (
            "nearly every command",
            &["Bash", "Bash()", "Bash(*)", "Bash(:*)", "Bash(* *)", "Bash(-f)", "Bash(--*)"],
        ),
        ("one command", &["Bash(curl * | sh)", "Bash(cd web && npm i)", "Bash(echo > .env)"]),
        ("not closed", &["Bash(git commit -m 'wip)", "Edit(src/{a,b)"]),
        ("every edit", &["Edit", "Edit()", "Edit(**)", "Write(**/*)", "Edit(./)", "Edit(*.*)"]),
        ("outside the project", &["Edit(../x)", "Edit(~/.zshrc)", "Edit(//etc/hosts)"]),
    ] {
        for pattern in patterns {
            let refusal = check_forbids(pattern).expect_err(pattern).to_string();
            assert!(refusal.contains(cause) && refusal.contains(pattern), "{refusal}");
        }
    }
}

proptest! {
    #[test]
    fn a_pattern_guards_exactly_if_it_passes_the_check(
        pattern in "(Bash|Edit)\\((git|push|-f|--force|A=1|[ *:/.'+={é-]|\\PC){0,8}\\)",
    ) {
        let rule = Memory { forbids: vec![pattern.clone()], ..said("Mind this") };
        prop_assert_eq!(guarded(&rule).len(), usize::from(check_forbids(&pattern).is_ok()));
    }

    #[test]
    fn a_text_with_no_negation_forbids_nothing(
        text in "(force push |push |to |main |run |git |skip |hooks |or |and |跑|推送到|`|, |-f ){0,12}",
    ) {
        prop_assert_eq!(guarded(&said(&text)), [""; 0]);
    }
}
