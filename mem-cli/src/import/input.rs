//! Reading what is on disk, or in a pipe.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mem_store::text;

/// A document is read whole, and each of its rules is embedded.
const MAX_DOCUMENT_MB: u64 = 2;
/// So much of a file is looked at to tell its format.
const START_BYTES: u64 = 256 << 10;

/// A file or a pipe, of which only the start has been read.
pub(super) struct Opened {
    path: PathBuf,
    start: Vec<u8>,
    rest: Box<dyn Read>,
}

/// A text that can be read several times.
pub(super) struct Input {
    pub(super) path: PathBuf,
    file: File,
}

impl Opened {
    pub(super) fn at(path: &Path) -> Result<Self> {
        let open = || -> io::Result<Self> {
            let mut rest: Box<dyn Read> =
                if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let mut start = Vec::new();
            rest.by_ref().take(START_BYTES).read_to_end(&mut start)?;
            Ok(Self { path: path.to_owned(), start, rest })
        };
        open().with_context(|| unreadable(path))
    }

    pub(super) fn start(&self) -> Result<String> {
        Ok(text::read_lossy(&self.start[..])?)
    }

    /// A pipe is copied to a temporary file that has no name.
    pub(super) fn into_input(self) -> Result<Input> {
        let Self { path, start, rest } = self;
        if path.is_file() && !is_stdin(&path) {
            return Input::open(&path);
        }
        let copy = tempfile::tempfile()
            .and_then(|mut file| io::copy(&mut start.chain(rest), &mut file).map(|_| file));
        Ok(Input { file: copy.with_context(|| unreadable(&path))?, path })
    }
}

impl Input {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            file: File::open(path).with_context(|| unreadable(path))?,
        })
    }

    /// The text from its start, as it is needed.
    pub(super) fn stream(&self) -> Result<impl BufRead> {
        Ok(BufReader::new(text::decode(self.rewound()?)))
    }

    /// The whole text, unless it is too large for a document.
    pub(super) fn document(&self) -> Result<String> {
        let bytes = self.file.metadata()?.len();
        ensure!(
            bytes <= MAX_DOCUMENT_MB << 20,
            "{} has {:.1} MB, and a document may have at most {MAX_DOCUMENT_MB} MB; import the part \
             that has the rules",
            self.path.display(),
            bytes as f64 / f64::from(1 << 20)
        );
        text::read(self.rewound()?).with_context(|| unreadable(&self.path))
    }

    fn rewound(&self) -> Result<&File> {
        (&self.file).rewind().with_context(|| unreadable(&self.path))?;
        Ok(&self.file)
    }
}

/// Whether `path` stands for standard input.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The first 16 bytes of a file. A pipe has none to spare, as it can be read only once.
pub(super) fn header(path: &Path) -> Vec<u8> {
    let mut header = Vec::new();
    if path.is_file() {
        // Reading the text meets the same failure, and reports it.
        let _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut header));
    }
    header
}

/// What is in a folder, in order of path; nothing if it cannot be read.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
