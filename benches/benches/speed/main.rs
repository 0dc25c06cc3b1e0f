//! How fast mem is: `cargo bench -p mem-benches [-- SIZE…]`. `docs/performance.md` has the method.

#![expect(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "the figures are this program's output"
)]

mod baseline;
mod clients;
mod corpus;
mod fixture;
mod growth;
mod history;
mod processes;
mod report;
mod stages;
mod sync;
mod transcript;

use anyhow::Result;

use crate::fixture::Fixture;
use crate::report::Report;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == baseline::FLAG) {
        return baseline::run(&arguments[1..]);
    }
    let binary = fixture::build_mem()?;
    let mut report = Report::default();
    if let [flag, transcripts, project, ..] = &arguments[..]
        && flag == history::FLAG
    {
        report.start_column(SIZES[0]);
        let fixture = Fixture::open_in(SIZES[0], &binary, Some(project.as_ref()))?;
        history::measure(&fixture, transcripts.as_ref(), &mut report)?;
        report.print();
        return Ok(());
    }

    if arguments.first().is_some_and(|first| first == clients::FLAG) {
        report.start_column(SIZES[0]);
        clients::measure(&Fixture::open(SIZES[0], &binary)?, &mut report)?;
        report.print();
        return Ok(());
    }

    let chosen: Vec<usize> =
        arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    let sizes = if chosen.is_empty() { SIZES.to_vec() } else { chosen };
    for &size in &sizes {
        let fixture = Fixture::open(size, &binary)?;
        eprintln!("Measuring at {size} memories.");
        report.start_column(size);
        processes::measure(&fixture, &mut report)?;
        stages::measure(&fixture, &mut report)?;
        sync::measure(size, &binary, &mut report)?;
        if size == sizes[0] {
            transcript::measure(&fixture, &mut report)?;
            growth::measure(size, &binary, &mut report)?;
        }
    }
    report.print();
    Ok(())
}
