//! `docs/commands.md` is the program's own help, and the shells can read its completions.

use std::process::Command;

use crate::sandbox::{Folder, Sandbox, run};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");
const INTRODUCTION: &str = "# Commands

Results go to standard output; progress and notices go to standard error. A failure exits with 1, and names its cause
and a next step. Without a terminal, nothing prompts. Commands see the current project and the global scope, and accept
a unique prefix for an id. [Memories](memories.md) describes the objects that `--json` prints.

This page is generated from `mem --help` by `UPDATE_DOCS=1 cargo test --workspace reference`.
";

fn document(folder: &Folder<'_>, words: &[&str], page: &mut String) {
    let help = folder.ok(&[words, &["-h"]].concat());
    let lines: Vec<&str> = help.lines().map(str::trim_end).collect();
    *page += &format!(
        "\n## {}\n\n```text\n{}\n```\n",
        [&["mem"], words].concat().join(" "),
        lines.join("\n")
    );
    let listed = lines
        .iter()
        .skip_while(|line| **line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for name in listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
    {
        document(folder, &[words, &[name]].concat(), page);
    }
}

#[test]
fn the_command_reference_is_current() {
    let (sandbox, mut page) = (Sandbox::new(), INTRODUCTION.to_owned());
    document(&sandbox.project("any"), &[], &mut page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page,
        "docs/commands.md has drifted; its introduction says how to renew it"
    );
}

#[test]
fn bash_completes_commands() {
    let script = Sandbox::new().project("any").ok(&["completions", "bash"]);
    let attempt =
        "COMP_WORDS=(mem arch); COMP_CWORD=1; _mem mem arch mem; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        run(Command::new("bash"), format!("{script}\n{attempt}").as_bytes()).stdout,
        "archive\n"
    );
}
