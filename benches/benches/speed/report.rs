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
        self.time_in_turn(&[name.to_owned()], |_, number| elapsed(|| run(number)))
    }

    /// The same for things that are compared. They take turns, so that the machine's moods fall on all
    /// alike. `run` is given the index of a name too, and returns the time that counts.
    pub(crate) fn time_in_turn(
        &mut self,
        names: &[String],
        mut run: impl FnMut(usize, usize) -> Result<Duration>,
    ) -> Result<()> {
        let mut all = vec![Vec::new(); names.len()];
        for number in 0..WARM_UP + RUNS {
            // Each in turn goes first.
            for index in (0..names.len()).map(|index| (index + number) % names.len()) {
                all[index].push(run(index, number)?);
            }
        }
        for (name, times) in names.iter().zip(&mut all) {
            let times = &mut times[WARM_UP..];
            times.sort();
            let at = |percent: usize| times[RUNS * percent / 100].as_secs_f64() * 1e3;
            self.set(name, format!("{:.1} ({:.1})", at(50), at(95)));
        }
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
