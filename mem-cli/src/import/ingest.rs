//! Where every importer sends its records, and the count of what became of them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::Path;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use mem_core::{
    Context, ImportOptions, Memory, MemoryId, Origin, Project, Record, Trust, printable,
};
use mem_hooks::Host;
use mem_store::{Home, Place};

use super::{fit, is_stdin};
use crate::view;

/// The most memories that a dry run shows.
const PREVIEW: usize = 200;

/// The home that takes the memories, and the project in which the person asked for them.
pub(crate) struct Destination<'a> {
    pub(crate) home: &'a mut Home,
    pub(crate) host: &'a Host,
    pub(crate) place: &'a Place,
    pub(crate) cx: &'a Context,
}

impl Destination<'_> {
    /// The project in which the session with this transcript started, unless its folder is gone.
    pub(super) fn place_of(&mut self, transcript: &Path) -> Result<Option<Place>> {
        let folder = mem_hooks::session_folder(transcript).filter(|folder| folder.is_dir());
        Ok(folder.map(|folder| self.home.locate(&folder)).transpose()?)
    }
}

/// One import in progress.
pub(super) struct Ingest<'a> {
    pub(super) to: Destination<'a>,
    /// Whether everything goes to the global scope.
    pub(super) global: bool,
    source: &'a Path,
    /// What memories call the source. Standard input has no name.
    source_name: Option<String>,
    options: ImportOptions,
    /// Each record with its position in the source, for messages.
    waiting: Vec<(String, Record)>,
    /// The projects of which the source gives only a name.
    names: BTreeSet<String>,
    bar: ProgressBar,
    report: ImportReport,
}

/// What an import did, or would do.
#[derive(Default)]
pub(crate) struct ImportReport {
    pub(crate) added: usize,
    pub(crate) repeated: usize,
    pub(crate) erased: usize,
    pub(crate) redacted: usize,
    /// Whether secrets were taken out of a text before it was cut into memories.
    pub(crate) redacted_uncut: bool,
    pub(crate) split: usize,
    pub(crate) files_dropped: usize,
    /// How many items were left out for each reason.
    pub(crate) skipped: BTreeMap<&'static str, usize>,
    /// The projects that have a name and no folder.
    pub(crate) unplaced: Vec<Project>,
    pub(crate) preview: Vec<Memory>,
    /// What the person should know about this source.
    pub(crate) notes: Vec<String>,
}

impl<'a> Ingest<'a> {
    pub(super) fn new(
        source: &'a Path,
        to: Destination<'a>,
        options: ImportOptions,
        global: bool,
    ) -> Self {
        let (waiting, names, report) = Default::default();
        let bar = view::progress("Importing", 0);
        let inside = to.place.relative(source).filter(|inside| !inside.is_empty());
        let name = inside.or_else(|| Some(source.file_name()?.to_string_lossy().into_owned()));
        let source_name = name.filter(|_| !is_stdin(source));
        Self { to, global, source, source_name, options, waiting, names, bar, report }
    }

    /// Imports what is waiting, and reports on the whole.
    pub(super) fn finish(mut self) -> Result<ImportReport> {
        self.flush()?;
        for named in self.names.iter().map(|name| Project::named(name)) {
            let stored = self.to.home.engine.project_by_id(&named.id)?;
            // One that was merged into another has found its folder.
            if stored.map_or(self.options.dry_run, |stored| stored.id == named.id) {
                self.report.unplaced.push(named);
            }
        }
        Ok(self.report)
    }

    /// Takes a record from another tool, where one that says nothing is no mistake of the person's.
    pub(super) fn offer(&mut self, position: String, record: Record) {
        if self.screened(&record.text).0.trim().is_empty() {
            self.skip("empty or private");
        } else {
            self.add(position, record);
        }
    }

    /// Takes a record, in parts if it is too long, and without the files outside its project.
    pub(super) fn add(&mut self, position: String, mut record: Record) {
        if self.global {
            record.scope = Some("global".to_owned());
        }
        // The person's own export is the same memories again, each with the source that it had.
        let is_moved = self.options.mine && (record.revision.is_some() || record.source.is_some());
        if !is_moved {
            record.source = self.source_name.clone().or(record.source);
        }
        let name = record.project.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let is_here = name.is_none_or(|name| name == self.to.place.project.name);
        if !is_here && record.project_id.is_none() {
            self.names.extend(name.map(str::to_owned));
        }
        if let Some(files) = &mut record.files {
            let given = files.len();
            *files = fit::files(files, is_here.then_some(self.to.place));
            self.report.files_dropped += given - files.len();
        }
        if fit::is_one_memory(&record.text) {
            return self.waiting.push((position, record));
        }
        // A cut through a secret would hide it from redaction.
        let text = self.redact(&take(&mut record.text));
        let parts = fit::parts(&text);
        self.report.split += usize::from(parts.len() > 1);
        for (number, part) in (1..).zip(parts) {
            let mut piece = record.clone();
            part.clone_into(&mut piece.text);
            if number > 1 {
                piece.id = piece.id.map(|id| MemoryId::new(format!("{id}-{number}")));
            }
            self.waiting.push((position.clone(), piece));
        }
    }

    pub(super) fn skip(&mut self, reason: &'static str) {
        *self.report.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.report.notes.push(note.into());
    }

    /// A text that is about to be cut up, without its secrets.
    pub(super) fn redact(&mut self, text: &str) -> String {
        let (clean, redacted) = self.screened(text);
        self.report.redacted_uncut |= redacted;
        clean
    }

    /// Sizes the progress bar for a source that comes in several batches.
    pub(super) fn expect(&self, records: u64) {
        self.bar.inc_length(records);
    }

    /// Imports what is waiting: all of it, or nothing if one record is invalid.
    pub(super) fn flush(&mut self) -> Result<()> {
        let (positions, records): (Vec<_>, Vec<_>) = take(&mut self.waiting).into_iter().unzip();
        let (bar, report) = (&self.bar, &mut self.report);
        let before = bar.position();
        bar.set_length(bar.length().unwrap_or(0).max(before + records.len() as u64));
        let progress = |done| bar.set_position(before + done as u64);
        let imported = self.to.home.engine.import(self.to.cx, records, self.options, progress);
        let imported = imported.map_err(|error| match error {
            mem_core::Error::InvalidRecord { index, cause } => {
                let kept = if report.added == 0 { "Nothing" } else { "Only a part" };
                let (source, position) = (self.source.display(), &positions[index]);
                anyhow!("{source}, {position}: {cause}. {kept} was imported")
            }
            other => other.into(),
        })?;
        report.added += imported.added;
        report.repeated += imported.repeated;
        report.erased += imported.erased;
        report.redacted += imported.redacted;
        report.preview.extend(imported.preview);
        report.preview.truncate(PREVIEW);
        Ok(())
    }

    fn screened(&self, text: &str) -> (String, bool) {
        let text = printable(text);
        match self.to.home.engine.redactor().redact(&text) {
            Cow::Owned(clean) => (clean, true),
            Cow::Borrowed(_) => (text, false),
        }
    }
}

/// Makes `record` one that is found when it matters, and stays out of the briefing and the review.
pub(super) fn background(mut record: Record) -> Record {
    (record.origin, record.trust) = (Some(Origin::Import), Some(Trust::Doubtful));
    record
}
