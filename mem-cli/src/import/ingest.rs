//! Where every importer sends its records and documents.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use jiff::SignedDuration;
use mem_core::{
    Context, Error, ImportOptions, Memory, MemoryId, Origin, Project, Record, Trust, printable,
};
use mem_hooks::Host;
use mem_store::{Home, Place};

use super::markdown::{self, DocumentFile};
use super::{ImportReport, fit, is_stdin};
use crate::view;

/// So many records, or so much of their text, are held at once.
const MAX_WAITING: usize = 4_096;
const MAX_WAITING_BYTES: usize = 4 << 20;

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

    /// What memories call the file at `path`. Standard input has no name.
    pub(super) fn source_name(&self, path: &Path) -> Option<String> {
        let inside = self.place.relative(path).filter(|inside| !inside.is_empty());
        let name = inside.or_else(|| Some(path.file_name()?.to_string_lossy().into_owned()));
        name.filter(|_| !is_stdin(path))
    }
}

/// One pass over all the sources of an import.
pub(super) struct Ingest<'a> {
    pub(super) to: Destination<'a>,
    /// Whether everything goes to the global scope.
    pub(super) global: bool,
    pub(super) report: ImportReport,
    options: ImportOptions,
    /// How many records the check found. While there is none, this is the check.
    total: Option<u64>,
    /// How many records have come so far.
    count: u64,
    source: PathBuf,
    source_name: Option<String>,
    /// Each record with its position in the source, for messages.
    waiting: Vec<(String, Record)>,
    waiting_bytes: usize,
    /// They go in together at the end, as one may supersede another.
    documents: Vec<DocumentFile>,
    /// The projects of which a source gives only a name.
    names: BTreeSet<String>,
    bar: ProgressBar,
}

impl<'a> Ingest<'a> {
    /// The pass that fails on what is invalid, and writes nothing.
    pub(super) fn checking(to: Destination<'a>, options: ImportOptions, global: bool) -> Self {
        Self {
            to,
            global,
            report: ImportReport::default(),
            options,
            total: None,
            count: 0,
            source: PathBuf::new(),
            source_name: None,
            waiting: Vec::new(),
            waiting_bytes: 0,
            documents: Vec::new(),
            names: BTreeSet::new(),
            bar: ProgressBar::hidden(),
        }
    }

    /// The pass that imports what this one has checked.
    pub(super) fn into_writing(self) -> Self {
        let items: usize = self.documents.iter().map(|file| file.document.items.len()).sum();
        let bar = view::progress("Importing", self.count as usize + items);
        Self { total: Some(self.count), bar, ..Self::checking(self.to, self.options, self.global) }
    }

    /// Goes on to the source at `path`.
    pub(super) fn start(&mut self, path: &Path) {
        (self.source, self.source_name) = (path.to_owned(), self.to.source_name(path));
    }

    /// Imports the documents, and reports on the whole.
    pub(super) fn finish(mut self) -> Result<ImportReport> {
        let documents = markdown::together(take(&mut self.documents), &mut self)?;
        let progress = |done| self.bar.set_position(self.count + done as u64);
        let engine = &mut self.to.home.engine;
        self.report.count(engine.import_documents(
            self.to.cx,
            &documents,
            self.options,
            progress,
        )?);
        for named in self.names.iter().map(|name| Project::named(name)) {
            let stored = engine.project_by_id(&named.id)?;
            // One that was merged into another has found its folder.
            if stored.map_or(self.options.dry_run, |stored| stored.id == named.id) {
                self.report.unplaced.push(named);
            }
        }
        Ok(self.report)
    }

    /// Takes a record from another tool, where one that says nothing is no mistake of the person's.
    pub(super) fn add_unless_empty(&mut self, position: String, record: Record) -> Result<()> {
        if self.screened(&record.text).0.trim().is_empty() {
            self.skip("empty or private");
            return Ok(());
        }
        self.add(position, record)
    }

    /// Takes a record, in parts if it is too long, and without the files outside its project.
    pub(super) fn add(&mut self, position: String, mut record: Record) -> Result<()> {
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
            return self.queue(position, record);
        }
        // A cut through a secret would hide it from redaction.
        let text = self.redact(&take(&mut record.text));
        let parts = fit::parts(&text, Memory::MAX_CHARS);
        self.report.split += usize::from(parts.len() > 1);
        for (number, part) in (1..).zip(parts) {
            let mut piece = record.clone();
            part.clone_into(&mut piece.text);
            if number > 1 {
                piece.id = piece.id.map(|id| MemoryId::new(format!("{id}-{number}")));
            }
            self.queue(position.clone(), piece)?;
        }
        Ok(())
    }

    pub(super) fn add_document(&mut self, file: DocumentFile) {
        if self.documents.iter().all(|other| other.document.path != file.document.path) {
            self.documents.push(file);
        }
    }

    pub(super) fn skip(&mut self, reason: &'static str) {
        *self.report.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
    }

    /// A text that is about to be cut up, without its secrets.
    pub(super) fn redact(&mut self, text: &str) -> String {
        let (clean, redacted) = self.screened(text);
        self.report.redacted_uncut |= redacted;
        clean
    }

    /// Checks or imports the records that are waiting.
    pub(super) fn flush(&mut self) -> Result<()> {
        let (positions, records): (Vec<_>, Vec<_>) = take(&mut self.waiting).into_iter().unzip();
        self.waiting_bytes = 0;
        let (engine, before) = (&mut self.to.home.engine, self.bar.position());
        let progress = |done| self.bar.set_position(before + done as u64);
        let outcome = match self.total {
            None => engine.check_records(self.to.cx, records, self.options),
            Some(_) => engine
                .import(self.to.cx, records, self.options, progress)
                .map(|imported| self.report.count(imported)),
        };
        outcome.map_err(|error| match error {
            Error::InvalidRecord { index, cause } => {
                anyhow!("{}, {}: {cause}", self.source.display(), positions[index])
            }
            other => other.into(),
        })
    }

    fn queue(&mut self, position: String, mut record: Record) -> Result<()> {
        self.count += 1;
        // Undated records keep their order from one batch to the next.
        let later = self.total.unwrap_or(0).saturating_sub(self.count);
        let undated = self.to.cx.now - SignedDuration::from_millis(later as i64);
        record.created_at = record.created_at.or(record.updated_at).or(Some(undated));
        self.waiting_bytes += record.text.len();
        self.waiting.push((position, record));
        let is_full = self.waiting.len() >= MAX_WAITING || self.waiting_bytes >= MAX_WAITING_BYTES;
        if is_full { self.flush() } else { Ok(()) }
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
