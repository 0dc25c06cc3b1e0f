//! Indexing and searching a folder of real transcripts, and what the history adds to each hook.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mem_store::{History, Log};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::corpus;
use crate::fixture::Fixture;
use crate::processes::{await_worker, input, peak_private_megabytes, run, start};
use crate::report::{Report, elapsed};

pub(crate) const FLAG: &str = "--history";

/// Copies each project of the history nine times. The shifts are those of the index's keys.
const TENFOLD: &str = "
    CREATE TEMP TABLE copies AS
      WITH RECURSIVE counted(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM counted WHERE n < 9)
      SELECT n, n * (SELECT max(number) FROM projects) AS p, n * (SELECT max(number) FROM sessions) AS s
      FROM counted;
    INSERT INTO projects SELECT number + p, id || n, name FROM copies, projects;
    INSERT INTO sessions SELECT number + s, id || n, client, project + p, branch, folder FROM copies, sessions;
    INSERT INTO segments
      SELECT slot + (p << 24), count, session + s, turn, began, ended, length FROM copies, segments ORDER BY 1;
    INSERT INTO passages SELECT slot + (p << 24), kind, at, exit, text FROM copies, passages ORDER BY 1;
    INSERT INTO index_entries SELECT slot + (p << 24), vectors FROM copies, index_entries ORDER BY 1;
    INSERT INTO index_postings SELECT list + (p << 43), postings FROM copies, index_postings ORDER BY 1;
    INSERT INTO index_sketches SELECT block + (p << 14), sketch FROM copies, index_sketches ORDER BY 1;";

/// Makes the fields of each numbered run's event.
type Fields<'a> = &'a dyn Fn(usize) -> Value;

pub(crate) fn measure(fixture: &Fixture, transcripts: &Path, report: &mut Report) -> Result<()> {
    index(fixture, transcripts, report)?;

    let db = Connection::open(History::file(&fixture.environment))?;
    let texts = |kind: u8| -> Result<Vec<String>> {
        // The remainder scatters them over the projects.
        let sql = "SELECT text FROM passages WHERE kind = ? AND length(text) BETWEEN 30 AND 150
                   ORDER BY slot % 997, slot LIMIT 100";
        let texts: Vec<String> =
            db.prepare(sql)?.query_map([kind], |row| row.get(0))?.collect::<Result<_, _>>()?;
        ensure!(!texts.is_empty(), "the transcripts hold no passage of kind {kind}");
        Ok(texts)
    };
    let (typed, errors) = (texts(0)?, texts(5)?);
    hooks(fixture, &errors, report)?;
    search(fixture, "A search in all projects", &typed, report)?;
    db.execute_batch(TENFOLD)?;
    drop(db);
    search(fixture, "The same, at ten times the size", &typed, report)?;

    let failure = Log::new(&fixture.environment).lines().into_iter().find(|line| line.failed);
    ensure!(failure.is_none(), "a hook failed: {failure:?}");
    Ok(())
}

fn index(fixture: &Fixture, transcripts: &Path, report: &mut Report) -> Result<()> {
    let projects = fixture.environment.user_home.join(".claude/projects");
    let (mut copies, mut bytes) = (Vec::<PathBuf>::new(), 0);
    for folder in transcripts.read_dir()? {
        let folder = folder?;
        std::fs::create_dir_all(projects.join(folder.file_name()))?;
        for file in folder.path().read_dir()? {
            let file = file?;
            if file.file_type()?.is_file() {
                let copy = projects.join(folder.file_name()).join(file.file_name());
                bytes += std::fs::copy(file.path(), &copy)?;
                copies.push(copy);
            }
        }
    }
    Command::new("sync").status()?;
    let reading = elapsed(|| copies.iter().try_for_each(|it| Ok(std::fs::read(it).map(drop)?)))?;
    report.set("Transcripts, MB", format!("{}", bytes / 1_000_000));
    report.set("Only reading them, seconds", format!("{:.2}", reading.as_secs_f64()));

    let started = Instant::now();
    let seconds = || format!("{:.1}", started.elapsed().as_secs_f64());
    let peak = peak_private_megabytes(start(fixture.mem(&["history", "on"]), "")?)?;
    report.set("Until keywords find all, seconds", seconds());
    report.set("Until keywords find all: private memory, MB", format!("{peak:.0}"));
    run(fixture.mem(&["scan"]), "")?;
    report.set("Until the vectors are done, seconds", seconds());
    let size = History::file(&fixture.environment).metadata()?.len();
    report
        .set("The index, % of the transcripts", format!("{:.1}", 1e2 * size as f64 / bytes as f64));
    Ok(())
}

fn search(fixture: &Fixture, name: &str, queries: &[String], report: &mut Report) -> Result<()> {
    report.time(name, |number| {
        let query = &queries[number % queries.len()];
        let arguments = ["history", "search", "--all-projects", "--json", "--", query];
        let found: Value = serde_json::from_str(&run(fixture.mem(&arguments), "")?)?;
        found.get(0).map(drop).with_context(|| format!("nothing was found for {query:?}"))
    })
}

fn hooks(fixture: &Fixture, errors: &[String], report: &mut Report) -> Result<()> {
    // Neither a worker nor the system's writing to disk may run beside what is timed.
    run(fixture.mem(&["scan"]), "")?;
    Command::new("sync").status()?;
    let bash = json!({ "command": "npm run build" });
    let events: [(&str, &str, Fields<'_>); 5] = [
        ("UserPromptSubmit", "", &|number| json!({ "prompt": corpus::prompt(number) })),
        (
            "UserPromptSubmit",
            ", about the past",
            &|number| json!({ "prompt": format!("How did we fix the failing build, try {number}?") }),
        ),
        ("SessionStart", "", &|_| json!({ "source": "startup" })),
        ("PreToolUse", "", &|_| json!({ "tool_name": "Bash", "tool_input": bash })),
        ("PostToolUseFailure", "", &|number| {
            let error = format!("Exit code 1\n{}", errors[number % errors.len()]);
            json!({ "tool_name": "Bash", "tool_input": bash, "error": error })
        }),
    ];
    for (event, case, fields) in events {
        let states = ["off", "on"];
        let names = states.map(|state| format!("{event}{case}, history {state}"));
        report.time_in_turn(&names, |state, number| {
            await_worker(fixture)?;
            std::fs::write(
                fixture.environment.config_file(),
                format!("[history]\nenabled = {}", states[state] == "on"),
            )?;
            let input =
                input(fixture, &format!("{} {number}", names[state]), (event, fields(number)));
            elapsed(|| run(fixture.mem(&["hook"]), &input).map(drop))
        })?;
    }
    run(fixture.mem(&["history", "on"]), "")?;
    await_worker(fixture)
}
