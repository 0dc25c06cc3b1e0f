//! Each example does what it says.

use std::process::Command;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_core_alone_brings_the_current_decision_and_nothing_else() {
    let notes = output(Command::new(env!("CARGO_BIN_EXE_core-alone")).env_clear());
    assert!(notes.contains("换成 Jotai") && notes.matches("\n- [").count() == 1, "{notes}");
}

#[test]
fn with_the_store_a_later_process_knows_the_rule_in_that_project_only() {
    let [home, shop, blog] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let turn = |folder: &tempfile::TempDir, message| {
        let mut agent = Command::new(env!("CARGO_BIN_EXE_with-store"));
        agent.env_clear().env("MEM_HOME", home.path()).env("MEM_CACHE", home.path().join("cache"));
        output(agent.current_dir(folder).arg(message))
    };
    assert!(turn(&shop, "记住：用 pnpm，不要用 npm").contains("just saved"));
    assert!(turn(&shop, "Add zod with npm").contains("用 pnpm，不要用 npm"));
    assert_eq!(turn(&blog, "Add zod with npm").trim(), "");
}
