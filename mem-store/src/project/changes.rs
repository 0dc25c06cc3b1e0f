//! Which of the files that past sessions changed have changed again.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use mem_core::history::HistoryHit;

use super::Place;
use super::repository::Repository;
use crate::{Error, History};

/// A formatter or a last commit may follow a session's last line.
const SETTLING: SignedDuration = SignedDuration::from_secs(60);
/// If git takes longer, nothing is said of the files that only it could tell about.
const PATIENCE: Duration = Duration::from_secs(1);
/// So many of a session's files are looked at.
const MAX_FILES: usize = 24;

/// A file as one hit's session left it.
struct Edit<'a> {
    hit: usize,
    file: &'a str,
    edited: Timestamp,
    left: Timestamp,
}

/// For each of `hits`, those of its files that have changed or gone since its session. A session of
/// the project at `place` is compared with that checkout.
pub fn changed_since(
    history: &History,
    hits: &[HistoryHit],
    place: Option<&Place>,
    user_home: &Path,
) -> Result<Vec<Vec<String>>, Error> {
    let mut checkouts = HashMap::<PathBuf, Vec<Edit<'_>>>::new();
    for (hit, HistoryHit { session, files, .. }) in hits.iter().enumerate() {
        let folder = Path::new(&session.folder);
        let root = match place.filter(|place| place.project.id == session.project.id) {
            Some(place) => place.root.clone(),
            None if !folder.is_dir() => continue,
            None => Repository::around(folder).map_or(folder.to_owned(), |it| it.root),
        };
        let left = session.ended_at.saturating_add(SETTLING).unwrap_or(session.ended_at);
        for file in files.iter().take(MAX_FILES) {
            let edited = history.last_edit(&session.id, file)?.unwrap_or(session.ended_at);
            checkouts.entry(root.clone()).or_default().push(Edit { hit, file, edited, left });
        }
    }
    let mut changed = vec![Vec::new(); hits.len()];
    std::thread::scope(|scope| {
        let looks =
            checkouts.iter().map(|(root, edits)| scope.spawn(|| overtaken(root, edits, user_home)));
        for edit in
            Vec::from_iter(looks).into_iter().flat_map(|look| look.join().unwrap_or_default())
        {
            changed[edit.hit].push(edit.file.to_owned());
        }
    });
    Ok(changed)
}

fn overtaken<'a>(root: &Path, edits: &'a [Edit<'a>], user_home: &Path) -> Vec<&'a Edit<'a>> {
    let (mut gone, mut rewritten) = (Vec::new(), Vec::new());
    for edit in edits {
        match root.join(edit.file).metadata().and_then(|file| file.modified()) {
            Err(_) => gone.push(edit),
            Ok(at) if Timestamp::try_from(at).is_ok_and(|at| at > edit.left) => {
                rewritten.push(edit)
            }
            Ok(_) => {}
        }
    }
    // A clone or a switch of branch writes files anew without changing them.
    if let Some(repository) = Repository::around(root).filter(|_| !rewritten.is_empty()) {
        let record = GitRecord::read(&repository, &rewritten, user_home).unwrap_or_default();
        rewritten.retain(|edit| record.has_overtaken(edit));
    }
    rewritten.extend(gone);
    rewritten
}

/// What git knows of some files.
#[derive(Default)]
struct GitRecord {
    /// When each was committed, by its author's date, which a rebase keeps.
    commits: HashMap<String, Vec<i64>>,
    uncommitted: Vec<String>,
}

impl GitRecord {
    fn read(repository: &Repository, edits: &[&Edit<'_>], user_home: &Path) -> Option<Self> {
        let (root, deadline) = (repository.root.to_str()?, Instant::now() + PATIENCE);
        let ask = |command: &[&str]| {
            let mut arguments = vec!["-C", root, "--work-tree", root, "-c", "core.fsmonitor=false"];
            arguments.extend(["--literal-pathspecs", "--no-optional-locks"]);
            arguments.extend(command.iter().chain(&["-z", "--no-renames", "--"]));
            arguments.extend(edits.iter().map(|edit| edit.file));
            repository.git_output(&arguments, user_home, deadline)
        };
        let since = format!("--max-age={}", edits.iter().map(|it| it.edited.as_second()).min()?);
        let (log, status) = std::thread::scope(|scope| {
            let status = scope.spawn(|| ask(&["status", "--porcelain", "--ignored", "-uall"]));
            let log = ask(&[
                "log",
                "-n200",
                &since,
                "--no-show-signature",
                "--format=/%at",
                "--name-only",
            ]);
            (log, status.join())
        });
        let (mut record, mut time) = (Self::default(), 0);
        // No path in a repository starts with a slash.
        for field in log?.split('\0').map(|field| field.trim_start_matches('\n')) {
            match field.strip_prefix('/') {
                Some(seconds) => time = seconds.parse().ok()?,
                None => record.commits.entry(field.to_owned()).or_default().push(time),
            }
        }
        record
            .uncommitted
            .extend(status.ok()??.split('\0').filter_map(|it| Some(it.get(3..)?.to_owned())));
        Some(record)
    }

    /// The first commit after an edit is taken to be that edit's own.
    fn has_overtaken(&self, edit: &Edit<'_>) -> bool {
        let times = self.commits.get(edit.file).into_iter().flatten();
        let later = Vec::from_iter(times.filter(|&&time| time >= edit.edited.as_second()));
        (later.len() > 1 && later.iter().any(|&&time| time > edit.left.as_second()))
            || self.uncommitted.iter().any(|file| file == edit.file)
    }
}
