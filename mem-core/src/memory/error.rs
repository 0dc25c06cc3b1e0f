//! What can go wrong in the engine.

use crate::{EmbedError, Memory, MemoryId};

/// Why a call failed. Nothing was written, unless the variant says otherwise.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The write gate refused a memory.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The write gate refused one record of an import.
    #[error("record {}: {cause}", index + 1)]
    InvalidRecord {
        /// Its place among the records, from zero.
        index: usize,
        /// What is wrong with it.
        cause: Invalid,
    },
    /// No id starts with this.
    #[error("no memory has the id {0:?}; ids are shown in listings and search results")]
    UnknownId(String),
    /// Several ids start with this.
    #[error("several ids start with {prefix:?}, such as {} and {}; give more of it", examples[0], examples[1])]
    AmbiguousId {
        /// What was given.
        prefix: String,
        /// Two of the ids.
        examples: [MemoryId; 2],
    },
    /// The memory belongs to a project that is out of sight.
    #[error("the memory {0} belongs to another project; change it from there")]
    OtherProject(MemoryId),
    /// A change cannot be taken back, as it is not the memory's last.
    #[error("the memory {0} has been changed since; edit it instead")]
    ChangedSince(MemoryId),
    /// No project has this name or id, or several have this name.
    #[error("{name:?} names {count} projects; list the projects and give one's id")]
    UnknownProject {
        /// What was given.
        name: String,
        /// How many projects it fits.
        count: usize,
    },
    /// A project's memory was written with no project in the context.
    #[error("there is no current project; name one, or use the global scope")]
    NoProject,
    /// The start of a period is neither a span nor a date.
    #[error(
        "{0:?} is not a time; give a span (12h, 7d, 2w, 3mo, 1y) or a date (2026-03-01, yesterday, tuesday, last week)"
    )]
    Since(String),
    /// An end is neither a span nor a day, or it is past.
    #[error(
        "{0:?} is not a time to come; give a span (12h, 3d, 2w), a weekday or a date (YYYY-MM-DD)"
    )]
    Until(String),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The embedder failed, in a call whose whole purpose is to embed.
    #[error(transparent)]
    Embed(#[from] EmbedError),
}

/// A store could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// A precondition of the batch no longer holds. The engine reads again and retries.
    #[error("other writers kept changing the same memory; try again")]
    Conflict,
    /// The back end failed.
    #[error(transparent)]
    Backend(Box<dyn std::error::Error + Send + Sync>),
}

/// Why the write gate refused a memory.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// There is no text, or all of it is private.
    #[error("the text is empty, or all of it is inside <private>; give the statement to remember")]
    Empty,
    /// A text or a reason is past the limit.
    #[error(
        "the {field} has {chars} characters, and the limit is {}; shorten it, or split it into several memories",
        Memory::MAX_CHARS
    )]
    TooLong {
        /// `text` or `reason`.
        field: &'static str,
        /// Its length.
        chars: usize,
    },
    /// A list has too many entries, or one of them is too long.
    #[error(
        "`{field}` takes at most {entries} entries of {chars} characters each; drop or shorten some"
    )]
    List {
        /// The list's name.
        field: &'static str,
        /// The most entries.
        entries: usize,
        /// The most characters in one.
        chars: usize,
    },
    /// A file is not inside the project.
    #[error("the file {0:?} is outside the project; give a path relative to the project's root")]
    FileOutside(String),
    /// A scope is neither `global` nor `project`.
    #[error("{0:?} is not a known scope; use global or project")]
    Scope(String),
    /// An id from another machine could not stand in injected text or in a file's name.
    #[error("{0:?} is not an id; use 6 to 64 letters, digits, `-` or `_`")]
    Id(String),
    /// A date cannot be written in RFC 3339.
    #[error("the date {0} is before the year 1; correct it or leave it out")]
    Date(jiff::Timestamp),
    /// A pattern of `forbids` cannot be read, or would pause nearly everything.
    #[error("cannot forbid {pattern:?}: {cause}")]
    Forbids {
        /// What was given.
        pattern: String,
        /// What is wrong with it, and what to write instead.
        cause: &'static str,
    },
}

impl Invalid {
    pub(crate) fn id(given: &str) -> Self {
        Self::Id(given.chars().take(80).collect())
    }
}
