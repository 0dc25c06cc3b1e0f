//! Each kind of write, cut short by `kill -9` or by a full disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::client::harmless;
use super::files::{assert_sound, database, outside_the_home, touched_since, walk};
use super::shell::after;
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Output, Sandbox, run, write};
use crate::soak::soak;
use crate::tool_call::{tool_answer, tool_call};

#[derive(Debug, Clone, Copy)]
pub(super) enum Blow {
    /// `kill -9`, once the process has been seen to change its files this often.
    Kill(usize),
    /// The process dies in the very write that takes a file past this many KiB.
    Crash(usize),
    /// That write fails, as on a full disk.
    Full(usize),
}

/// SQLite needs 32 KiB to open the database at all.
const FEW: [Blow; 6] =
    [Blow::Kill(2), Blow::Kill(5), Blow::Crash(1), Blow::Crash(40), Blow::Full(1), Blow::Full(40)];

/// `few`, or in a soak run, sixty.
pub(super) fn blows(few: &[Blow]) -> Vec<Blow> {
    let sizes = [0, 1, 16, 32, 36, 40, 48, 56, 64, 80, 96, 112, 128, 160, 256];
    let limits = sizes.into_iter().flat_map(|kib| [Blow::Crash(kib), Blow::Full(kib)]);
    let kills = (0..30).map(|round| Blow::Kill(1 + round % 15));
    soak(few.to_vec(), limits.zip(kills).flat_map(<[Blow; 2]>::from).collect())
}

impl Blow {
    /// Runs `command`, whose files are under `folder`. It may finish before the blow falls.
    pub(super) fn strike(self, command: Command, input: &str, folder: &Path) -> Output {
        let limited = |setup: &str, kib: usize| {
            run(after(&format!("{setup}; ulimit -f {}", 2 * kib), &command), input.as_bytes())
        };
        match self {
            Self::Crash(kib) => limited("ulimit -c 0", kib),
            Self::Full(kib) => limited("trap '' XFSZ", kib),
            Self::Kill(changes) => kill_after(command, input, folder, changes),
        }
    }
}

/// Counting changes, and not time, puts the kill among the writes on a machine of any speed.
fn kill_after(mut command: Command, input: &str, folder: &Path, mut changes: usize) -> Output {
    let stamp = |path: PathBuf| path.metadata().map(|file| (file.len(), file.modified().ok())).ok();
    let stamps = || Vec::from_iter(walk(folder).into_iter().map(stamp));
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let mut last = stamps();
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    while changes > 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
        changes -= usize::from(std::mem::replace(&mut last, stamps()) != last);
    }
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output {
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// Whether the command succeeded. One that failed and lived must have pointed to the disk.
#[track_caller]
fn attempt(sandbox: &Sandbox, folder: &Folder<'_>, blow: Blow, args: &[&str]) -> bool {
    let output = blow.strike(folder.command(args), "", &sandbox.home);
    let names_the_cause = ["disk", "room", "too large"].iter().any(|it| output.stderr.contains(it));
    match (output.code, blow) {
        (Some(0), _) => true,
        (None, Blow::Kill(_) | Blow::Crash(_)) => false,
        (Some(1), Blow::Full(_)) if names_the_cause => false,
        _ => panic!("{blow:?} at mem {args:?}: {output:?}"),
    }
}

/// The texts of the memories, each of which must have the word `shelf` and be found by it.
#[track_caller]
pub(super) fn shelved(sandbox: &Sandbox, folder: &Folder<'_>) -> BTreeSet<String> {
    let listed = folder.texts(&["list", "--kind", "fact"]);
    let search = ["search", "shelf", "--kind", "fact", "--limit", "100000", "--threshold", "0"];
    let found = BTreeSet::from_iter(folder.texts(&search));
    assert_eq!(found.len(), listed.len());
    assert_eq!(found, BTreeSet::from_iter(listed));
    assert_sound(sandbox);
    found
}

pub(super) fn fact(name: impl std::fmt::Display) -> String {
    format!("crate{name} is on shelf s{name}")
}

pub(super) fn facts(name: impl std::fmt::Display, count: usize) -> String {
    let line = |number| json!({ "text": fact(format!("{name}x{number}")), "kind": "fact" });
    (0..count).map(|number| format!("{}\n", line(number))).collect()
}

fn stocked(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    assert_eq!(run(shop.command(&["import", "-"]), facts("", 40).as_bytes()).code, Some(0));
    shop
}

fn creating(blows: &[Blow]) {
    for &blow in blows {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let is_saved = attempt(&sandbox, &shop, blow, &["add", &fact(1)]);
        assert!(shelved(&sandbox, &shop).contains(&fact(1)) || !is_saved, "{blow:?}");
    }
}

fn saving(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = stocked(&sandbox);
    let mut acknowledged = shelved(&sandbox, &shop);
    for (round, &blow) in blows.iter().enumerate() {
        let [added, asked, sent] = ["a", "b", "c"].map(|way| fact(format!("{way}{round}")));
        acknowledged.extend(attempt(&sandbox, &shop, blow, &["add", &added]).then_some(added));

        let prompt = json!({ "prompt": format!("Remember: {asked}") });
        let event = shop.event("UserPromptSubmit", "s", prompt).to_string();
        let output = blow.strike(shop.command(&["hook"]), &event, &sandbox.home);
        if !matches!(blow, Blow::Kill(_)) {
            let message = harmless("UserPromptSubmit", &output)["systemMessage"].to_string();
            assert!(message.contains("mem saved") || message.contains("not save"), "{output:?}");
        }
        // The answer may also hold the receipt that an earlier, killed hook owed.
        let is_receipt = |line: &str| line.contains("mem saved") && line.contains(&asked);
        acknowledged.extend(output.stdout.split(r"\n").any(is_receipt).then_some(asked));

        let call = tool_call("remember", json!({ "text": sent }));
        let output = blow.strike(shop.command(&["mcp"]), &call, &sandbox.home);
        acknowledged.extend(tool_answer(&output.stdout).map(|_| sent));
        assert!(shelved(&sandbox, &shop).is_superset(&acknowledged), "{blow:?}");
    }
}

fn importing(blows: &[Blow]) {
    // More than one transaction's worth.
    const LINES: usize = 300;
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&shop.path.join("facts.jsonl"), facts("", LINES));
    for &blow in blows {
        if attempt(&sandbox, &shop, blow, &["import", "facts.jsonl"]) {
            assert_eq!(shelved(&sandbox, &shop).len(), LINES, "{blow:?}");
            fs::remove_dir_all(sandbox.data("")).unwrap();
        } else {
            shelved(&sandbox, &shop);
        }
    }
    shop.ok(&["import", "facts.jsonl"]);
    assert_eq!(shelved(&sandbox, &shop).len(), LINES);
}

fn upgrading_the_index(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = stocked(&sandbox);
    let before = shop.ok(&["export"]);
    for &blow in blows {
        let outdate = "UPDATE index_meta SET value = 0 WHERE name = 'version'";
        assert_eq!(database(&sandbox, "memories.db").execute(outdate, []), Ok(1));
        attempt(&sandbox, &shop, blow, &["list"]);
        assert_eq!(shelved(&sandbox, &shop).len(), 40, "{blow:?}");
    }
    assert_eq!(shop.ok(&["export"]), before);
}

fn scanning(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for (round, &blow) in blows.iter().enumerate() {
        let request = format!("Remember: {}", fact(round));
        Transcript::new(&shop, &format!("s{round}"), 1).typed(&request).edit("cart.js");
        attempt(&sandbox, &shop, blow, &["scan"]);
    }
    shop.ok(&["scan"]);
    assert_eq!(shelved(&sandbox, &shop), BTreeSet::from_iter((0..blows.len()).map(fact)));
    let memories = shop.json(&["list", "--kind", "fact"]);
    assert!(memories.as_array().unwrap().iter().all(|memory| memory["repeats"] == 0));
}

fn erasing(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = stocked(&sandbox);
    for (round, &blow) in blows.iter().enumerate() {
        let text = fact(format!("Quetzal{round}"));
        let id = shop.add(&[&text]);
        // While another program has the file open, closing it does not empty the log.
        let other = database(&sandbox, "memories.db");
        other.execute_batch("SELECT count(*) FROM memories").unwrap();
        let is_erased = attempt(&sandbox, &shop, blow, &["delete", &id]);
        if shop.run(&["show", &id]).code == Some(0) {
            assert!(!is_erased, "{blow:?}");
            shop.ok(&["delete", &id]);
        }
        // Reading the files here releases this process's locks on them, so it comes last.
        assert!(!sandbox.holds("Quetzal"), "{blow:?}");
        drop(other);
    }
    assert_eq!(shelved(&sandbox, &shop).len(), 40);
}

fn backing_up(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = stocked(&sandbox);
    let id = shop.add(&[&fact("Quetzal")]);
    let finished = blows.iter().filter(|&&blow| attempt(&sandbox, &shop, blow, &["backup"]));
    let finished = finished.count();
    let files = || walk(&sandbox.data("backups")).into_iter().skip(1);
    let is_backup = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "db");
    assert!(files().filter(is_backup).count() >= finished);
    for backup in Vec::from_iter(files().filter(is_backup)) {
        mem_store::SqliteStore::open(&backup).unwrap().verify().unwrap();
    }

    let warning = shop.run(&["delete", &id]).stderr;
    for path in files() {
        let holds_it = String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("Quetzal");
        assert!(!holds_it || warning.contains(path.to_str().unwrap()), "{path:?}: {warning}");
    }
    assert!(!files().all(|path| is_backup(&path)));
    let last_week = SystemTime::now() - Duration::from_secs(7 * 86_400);
    files().for_each(|path| File::open(path).unwrap().set_modified(last_week).unwrap());
    shop.hook("Stop", "s", json!({}));
    settle(&sandbox);
    assert_eq!(files().find(|path| !is_backup(path)), None);
    assert!(files().count() >= finished);
}

fn installing(blows: &[Blow]) {
    let sandbox = Sandbox::new();
    let shop = stocked(&sandbox);
    let files = [".claude/settings.json", ".claude.json"].map(|file| sandbox.home.join(file));
    // Each is just under one of the limits, which mem's entries take it past.
    for (file, bytes) in files.iter().zip([40 << 10, 48 << 10]) {
        write(file, format!("{:#}\n", json!({ "padding": "x".repeat(bytes - 40) })));
    }
    let read = || files.each_ref().map(|file| fs::read(file).unwrap());
    let (before, own) = (outside_the_home(&sandbox), read());
    let (install, uninstall) = (&["install", "--no-model"][..], &["uninstall"][..]);
    shop.ok(install);
    let installed = read();
    for &blow in blows {
        for (args, wanted) in [(uninstall, &own), (install, &installed)] {
            attempt(&sandbox, &shop, blow, args);
            for (at, found) in read().iter().enumerate() {
                assert!(*found == own[at] || *found == installed[at], "{blow:?} {args:?}");
            }
            shop.ok(args);
            assert!(read() == *wanted, "{blow:?} {args:?}");
        }
    }
    shop.ok(uninstall);
    assert_eq!(touched_since(&sandbox, &before), [].into());
    for copy in walk(&sandbox.data("backups")) {
        if copy.extension().is_some_and(|ending| ending == "bak") {
            let content = fs::read(&copy).unwrap();
            assert!(own.contains(&content) || installed.contains(&content), "{copy:?}");
        }
    }
}

#[test]
fn a_home_that_was_half_created_opens() {
    creating(&blows(&FEW));
}

#[test]
fn an_interrupted_save_loses_none_that_was_acknowledged() {
    saving(&blows(&FEW));
}

#[test]
fn an_interrupted_import_is_finished_by_the_next() {
    importing(&blows(&[Blow::Full(40), Blow::Crash(200), Blow::Kill(6)]));
}

#[test]
fn an_interrupted_upgrade_of_the_index_is_finished_by_the_next_command() {
    upgrading_the_index(&blows(&FEW));
}

#[test]
fn an_interrupted_scan_loses_and_doubles_nothing() {
    scanning(&blows(&FEW));
}

#[test]
fn an_interrupted_erasure_is_undone_or_finished_by_the_next_command() {
    erasing(&blows(&[Blow::Kill(3), Blow::Crash(40), Blow::Crash(120), Blow::Full(120)]));
}

#[test]
fn half_a_backup_never_passes_for_one_and_is_cleared_away() {
    backing_up(&blows(&FEW));
}

#[test]
fn an_interrupted_install_leaves_each_file_whole_and_no_other_behind() {
    installing(&blows(&FEW));
}
