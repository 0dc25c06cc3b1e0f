//! How time and memory grow when an input is ten times its usual size.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use crate::fixture::Fixture;
use crate::processes::{input, peak_private_megabytes, start};
use crate::report::Report;
use crate::{corpus, transcript};

/// Prepares an input of the given scale, and returns mem's arguments and standard input.
type Case<'a> = &'a dyn Fn(&Fixture, usize) -> Result<(&'static [&'static str], String)>;

const RUNS: usize = 3;
/// Numbers for the listed memories, far from those in the fixture.
const LISTED: usize = 1 << 27;

pub(crate) fn measure(size: usize, binary: &Path, report: &mut Report) -> Result<()> {
    let list = |items: usize| -> String {
        (0..items).map(|number| format!("- {}\n", corpus::memory(LISTED + number).text)).collect()
    };
    let cases: [(&str, Case<'_>); 5] = [
        ("a prompt of 100 KB", &|fixture, scale| {
            let prompt = json!({ "prompt": corpus::long_prompt(0).repeat(scale) });
            Ok((&["hook"], input(fixture, "long", ("UserPromptSubmit", prompt))))
        }),
        ("a command of 20 KB", &|fixture, scale| {
            let command =
                "cd api && grep -rn \"$(cat 'a b.txt')\" src | wc -l\n".repeat(400 * scale);
            let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
            Ok((&["hook"], input(fixture, "long", ("PreToolUse", call))))
        }),
        ("a transcript of 20 MB", &|fixture, scale| {
            transcript::append(fixture, 0..50 * scale).map(|_| (&["scan"][..], String::new()))
        }),
        ("an import of 200 rules", &|fixture, scale| {
            std::fs::write(fixture.project.join("rules.md"), list(200 * scale))?;
            Ok((&["import", "rules.md"], String::new()))
        }),
        ("a mirror page of 100 new items", &|fixture, scale| {
            std::fs::write(fixture.environment.home.join("memory/shop/new.md"), list(100 * scale))?;
            Ok((&["list"], String::new()))
        }),
    ];
    for (name, case) in cases {
        let [usual, tenfold] = [1, 10].map(|scale| cost(size, binary, case, scale));
        let ((time, memory), (more_time, more_memory)) = (usual?, tenfold?);
        report.set(
            &format!("Ten times {name}: time, memory"),
            format!("×{:.1}, ×{:.1}", more_time / time, more_memory / memory),
        );
    }
    Ok(())
}

/// The least seconds and the most private memory of a few runs, each in a new home.
fn cost(size: usize, binary: &Path, case: Case<'_>, scale: usize) -> Result<(f64, f64)> {
    let (mut seconds, mut megabytes) = (f64::INFINITY, f64::NAN);
    for _ in 0..RUNS {
        let fixture = Fixture::open(size, binary)?;
        let (arguments, input) = case(&fixture, scale)?;
        let mut command = fixture.mem(arguments);
        // A hook that gave up would pass for one that had finished.
        command.env("MEM_HOOK_DEADLINE_MS", "600000");
        let started = Instant::now();
        megabytes = megabytes.max(peak_private_megabytes(start(command, &input)?)?);
        seconds = seconds.min(started.elapsed().as_secs_f64());
    }
    Ok((seconds, megabytes))
}
