//! One change, from one machine through a bare repository to another.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::corpus;
use crate::fixture::Fixture;
use crate::processes::run;
use crate::report::{Report, elapsed};

/// A sync takes far longer than a hook, and varies less.
const RUNS: usize = 9;
/// Numbers for the new wordings, far from those in the fixture.
const REWORDED: usize = 1 << 29;

pub(crate) fn measure(size: usize, binary: &Path, report: &mut Report) -> Result<()> {
    let (desk, laptop) = (Fixture::open(size, binary)?, Fixture::open(size, binary)?);
    let remote = desk.environment.user_home.join("notes.git").to_string_lossy().into_owned();
    let git = |arguments: &[&str]| {
        run(desk.command("git".as_ref(), &[&["--git-dir", &remote], arguments].concat()), "")
    };
    // What it must report is checked, so that a sync which does nothing cannot pass for a fast one.
    let sync = |machine: &Fixture, expected: &str| {
        elapsed(|| {
            let said = run(machine.mem(&["sync", &remote]), "")?;
            ensure!(said.contains(expected), "mem sync said {said:?}");
            Ok(())
        })
    };
    git(&["init", "--quiet", "--bare"])?;
    let first = sync(&desk, &format!(": {size} sent"))?;
    sync(&laptop, "")?;

    let listed: Value = serde_json::from_str(&run(desk.mem(&["list", "--json"]), "")?)?;
    let (mut sending, mut receiving) = (Vec::new(), Vec::new());
    for number in 0..RUNS {
        let id = listed[number]["id"].as_str().context("too few memories")?;
        run(desk.mem(&["edit", id, "--text", &corpus::memory(REWORDED + number).text]), "")?;
        sending.push(sync(&desk, ": 1 sent")?);
        receiving.push(sync(&laptop, ": 1 received")?);
    }
    report.set("`mem sync`, the first push", first.as_millis().to_string());
    report.set("`mem sync`, sending one edit (slowest)", median_and_slowest(sending));
    report.set("`mem sync`, receiving it (slowest)", median_and_slowest(receiving));
    let diff = git(&["show", "--format=", "--numstat"])?;
    let [added, removed, _] = diff.split_whitespace().collect::<Vec<_>>()[..] else {
        anyhow::bail!("the edit did not change exactly one file: {diff}");
    };
    report.set("Its diff in one file, lines", format!("+{added} -{removed}"));
    Ok(())
}

fn median_and_slowest(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("{} ({})", times[RUNS / 2].as_millis(), times[RUNS - 1].as_millis())
}
