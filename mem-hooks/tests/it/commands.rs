//! The files that put `/mem:why` and the like in Claude Code's menu.

use std::fs;

use mem_hooks::install::{Client, Scope, inspect};

use crate::install::Machine;

const WHY: &str = "home/.claude/commands/mem/why.md";
const UNDO: &str = "home/.claude/commands/mem/undo.md";

#[test]
fn a_persons_own_file_is_neither_written_nor_removed() {
    for own in [&b"Explain the last change."[..], b"", b"\xff\xfe"] {
        let machine = Machine::new();
        machine.write(WHY, own);
        machine.install(Client::ClaudeCode, &Scope::User);
        assert!(machine.path(UNDO).exists());
        assert!(!inspect(Client::ClaudeCode, &machine.places, &machine.project).is_outdated);
        machine.uninstall(Client::ClaudeCode, &Scope::User);
        assert_eq!(fs::read(machine.path(WHY)).unwrap(), own);
        assert!(!machine.path(UNDO).exists());
    }
}

#[test]
fn a_missing_or_earlier_file_is_written_again() {
    let machine = Machine::new();
    machine.install(Client::ClaudeCode, &Scope::User);
    let today = [WHY, UNDO].map(|file| machine.read(file));
    machine.write(WHY, today[0].replace("description: ", "description: Once, "));
    fs::remove_file(machine.path(UNDO)).unwrap();
    let wiring = inspect(Client::ClaudeCode, &machine.places, &machine.project);
    assert!(wiring.is_outdated && wiring.problems.is_empty());
    machine.install(Client::ClaudeCode, &Scope::User);
    assert_eq!([WHY, UNDO].map(|file| machine.read(file)), today);
}

#[test]
fn a_projects_commands_stay_out_of_git() {
    let machine = Machine::new();
    machine.install(Client::ClaudeCode, &Scope::Project(machine.project.clone()));
    let ignored = machine.read("我的 项目/.claude/commands/mem/.gitignore");
    for file in fs::read_dir(machine.project.join(".claude/commands/mem")).unwrap().flatten() {
        assert!(ignored.lines().any(|line| file.file_name() == line), "{file:?}");
    }
}
