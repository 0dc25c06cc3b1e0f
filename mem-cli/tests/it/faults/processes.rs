//! What sessions leave behind: no process, and no state that grows without end.
#![cfg(target_os = "linux")]

use std::fs;
use std::time::{Duration, Instant};

use serde_json::json;

use super::files::{assert_sound, database, walk};
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::Sandbox;
use crate::soak::soak;

const WEEKS: usize = 20;
/// Claude Code deletes a transcript after 30 days.
const WEEKS_KEPT: usize = 5;

/// Waits until exactly `count` processes work in the sandbox.
#[track_caller]
fn await_processes(sandbox: &Sandbox, count: usize) {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let folders = processes.filter_map(|process| process.path().join("cwd").read_link().ok());
        let found = folders.filter(|folder| folder.starts_with(&sandbox.root)).count();
        if found == count {
            return;
        }
        assert!(Instant::now() < deadline, "{found} processes, and not {count}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn many_stops_leave_one_worker_which_exits_when_idle() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    // The worker waits for this lock before it creates the database.
    crate::sandbox::write(&sandbox.data("memories.lock"), "");
    let lock = fs::File::open(sandbox.data("memories.lock")).unwrap();
    lock.lock().unwrap();
    std::thread::scope(|scope| {
        for number in 0..32 {
            let (shop, session) = (&shop, format!("s{number}"));
            let request = format!("Remember: tenant{number} is hosted by vendor{number}");
            Transcript::new(shop, &session, 1).typed(&request);
            scope.spawn(move || shop.hook("Stop", &session, json!({})));
        }
    });
    await_processes(&sandbox, 1);
    lock.unlock().unwrap();
    settle(&sandbox);
    await_processes(&sandbox, 0);
    assert_eq!(shop.texts(&["list", "--origin", "direct"]).len(), 32);
}

#[test]
fn twenty_weeks_of_sessions_leave_no_process_and_the_state_stops_growing() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Use pnpm, not npm."]);
    let mut sizes = Vec::new();
    let sessions_a_week = soak(2, 10);
    for week in 0..WEEKS {
        let names = |week| (0..sessions_a_week).map(move |number| format!("s{week:02}-{number}"));
        for name in names(week) {
            // Some sessions are in folders that do not outlive them.
            let folder = sandbox.project(if name.ends_with('0') { &name } else { "shop" });
            folder.session(&name, &format!("Move the build of {name} to npm"));
            folder.hook("SessionStart", &name, json!({"source": "resume"}));
        }
        settle(&sandbox);
        fs::remove_dir(sandbox.project(&format!("s{week:02}-0")).path).unwrap();
        for name in week.checked_sub(WEEKS_KEPT).into_iter().flat_map(names) {
            fs::remove_file(Transcript::new(&shop, &name, 1).path).unwrap();
        }
        let state = database(&sandbox, "state.db");
        let rows = |table: &str| -> i64 {
            state.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
        };
        sizes.push((rows("injections"), rows("notes"), walk(&sandbox.data("queue")).len()));
        // A week passes.
        let age = "UPDATE injections SET at = at - 7 * 86400000;
                   UPDATE notes SET value = json_set(value, '$[1]', '2000-01-01T00:00:00Z') WHERE key LIKE 'at-work:%';
                   UPDATE notes SET value = '\"2000-01-01T00:00:00Z\"' WHERE key LIKE 'upkeep:%' OR key LIKE 'switched:%'";
        state.execute_batch(age).unwrap();
    }
    await_processes(&sandbox, 0);
    assert_sound(&sandbox);
    let (halfway, last) = (sizes[sizes.len() / 2 - 1], sizes[sizes.len() - 1]);
    // The counts vary a little with whether a hook or the worker comes first. Unpruned, they would
    // double, and one note left behind each week would add ten.
    assert!(last.0 < halfway.0 * 3 / 2 && last.1 < halfway.1 + 5 && last.2 == 1, "{sizes:?}");
    assert!(halfway.0 > 2 * sizes[0].0, "{sizes:?}");
}
