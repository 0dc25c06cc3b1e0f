//! Timing, and the table of results.

use std::time::{Duration, Instant};

use anyhow::Result;

/// How often each thing is timed, after a few runs that fill the page cache.
pub(crate) const RUNS: usize = 60;
const WARM_UP: usize = 3;

#[derive(Default)]
pub(crate) struct Report {
    sizes: Vec<usize>,
    rows: Vec<(String, Vec<String>)>,
}

impl Report {
    pub(crate) fn start_column(&mut self, size: usize) {
        self.sizes.push(size);
    }

    pub(crate) fn set(&mut self, name: &str, figure: String) {
        let at = self.rows.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.rows.push((name.to_owned(), Vec::new()));
            self.rows.len() - 1
        });
        self.rows[at].1.resize(self.sizes.len() - 1, String::new());
        self.rows[at].1.push(figure);
    }

    /// Records the median and the 95th percentile of `run`, which is given a new number each time.
    pub(crate) fn time(
        &mut self,
        name: &str,
        mut run: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let mut times = (0..WARM_UP + RUNS)
            .map(|number| elapsed(|| run(number)))
            .collect::<Result<Vec<_>>>()?
            .split_off(WARM_UP);
        times.sort();
        let at = |percent: usize| times[RUNS * percent / 100].as_secs_f64() * 1e3;
        self.set(name, format!("{:.1} ({:.1})", at(50), at(95)));
        Ok(())
    }

    pub(crate) fn print(&self) {
        let line = |name: &str, cells: &[String]| {
            let cells = (0..self.sizes.len())
                .map(|at| format!(" {:>13} |", cells.get(at).map_or("", String::as_str)));
            println!("| {name:<58} |{}", cells.collect::<String>());
        };
        line(
            "Median (p95) in ms, by number of memories",
            &self.sizes.iter().map(usize::to_string).collect::<Vec<_>>(),
        );
        line("---", &vec!["--:".to_owned(); self.sizes.len()]);
        self.rows.iter().for_each(|(name, cells)| line(name, cells));
    }
}

pub(crate) fn elapsed(run: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    run().map(|()| start.elapsed())
}
