//! `kill -9` at any point of a sync.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Remote;
use crate::sandbox::{Folder, Sandbox, run};
use crate::soak::soak;

fn import(folder: &Folder<'_>, texts: &[String]) {
    let lines = texts.iter().map(|text| format!("{}\n", json!({ "text": text })));
    let imported = run(folder.command(&["import", "-"]), String::from_iter(lines).as_bytes());
    assert_eq!(imported.code, Some(0), "{imported:?}");
}

/// Two machines take turns. Each has news to send and to fetch, and is killed a little later than
/// the last.
fn survives_kills(sync: &[&str]) {
    let (remote, machines) = (Remote::new(), ["desk", "laptop"].map(Sandbox::of));
    let folders = machines.each_ref().map(|machine| machine.checkout("shop", "shop"));
    let mut saved = Vec::new();
    let mut save = |folder: &Folder<'_>| {
        let texts =
            Vec::from_iter((0..5).map(|at| format!("Job {} runs nightly", saved.len() + at)));
        import(folder, &texts);
        saved.extend(texts);
    };
    let mut whole = Duration::ZERO;
    for folder in &folders {
        save(folder);
        let start = Instant::now();
        folder.ok(&[sync, &[&remote.url]].concat());
        whole = start.elapsed();
    }
    let (rounds, mut killed) = (soak(6, 16), 0);
    for round in 1..=rounds {
        let folder = &folders[round as usize % 2];
        save(folder);
        let mut command = folder.command(sync);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        std::thread::sleep(whole * round / rounds);
        child.kill().unwrap();
        killed += usize::from(!child.wait().unwrap().success());
    }
    assert!(killed > 0);

    for folder in [&folders[0], &folders[1], &folders[0]] {
        folder.ok(sync);
    }
    saved.sort();
    for (machine, folder) in machines.iter().zip(&folders) {
        assert_eq!(folder.known(), saved);
        assert!(folder.problems().iter().all(|problem| problem == "shared"));
        let status: serde_json::Value =
            serde_json::from_str(&folder.run(&["status", "--json"]).stdout).unwrap();
        let mut checks = status["checks"].as_array().unwrap().iter();
        assert!(
            checks.any(|check| check["name"] == "database" && check["level"] == "ok"),
            "{status}"
        );
        for file in machine.data("sync").read_dir().unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            let is_record = name.starts_with("sent-") && name.ends_with(".json");
            assert!(is_record || ["lock", "remotes.json"].contains(&&*name), "{name} is left over");
        }
    }
    remote.git(&["fsck", "--strict"]);
}

#[test]
fn a_killed_sync_loses_nothing() {
    survives_kills(&["sync"]);
}

#[test]
fn a_killed_team_sync_loses_nothing() {
    survives_kills(&["sync", "--team"]);
}
