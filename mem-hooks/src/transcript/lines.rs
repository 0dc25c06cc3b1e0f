//! The whole lines of a file that is still being written, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MAX_LINE: u64 = 64 << 20;
/// A longer line is measured before it is loaded.
const USUAL_LINE: u64 = 1 << 20;
const READ_BUFFER: usize = 128 << 10;
/// How much of what was read identifies the file: enough to cover a line's id and time.
const TAIL: usize = 4096;

pub(crate) struct LineReader {
    file: BufReader<File>,
    offset: u64,
    /// The last bytes before `offset`.
    tail: Vec<u8>,
    /// The line at `offset`, once loaded.
    line: Vec<u8>,
}

/// A place in a file, with a digest of the bytes before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CheckedOffset {
    pub(crate) offset: u64,
    digest: u64,
}

impl CheckedOffset {
    /// For a reader that checks its place in another way.
    pub(crate) fn unchecked(offset: u64) -> Self {
        Self { offset, digest: 0 }
    }
}

impl LineReader {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        let file = BufReader::with_capacity(READ_BUFFER, File::open(path)?);
        Ok(Self { file, offset: 0, tail: Vec::new(), line: Vec::new() })
    }

    /// The next line, without moving past it. Oversized lines are passed over; an unfinished one is left.
    pub(crate) fn peek(&mut self) -> io::Result<Option<&[u8]>> {
        while !self.line.ends_with(b"\n") {
            self.line.clear();
            let start =
                self.file.by_ref().take(USUAL_LINE).read_until(b'\n', &mut self.line)? as u64;
            if self.line.ends_with(b"\n") {
                break;
            }
            let Some(rest) = self.measure_rest()? else {
                self.seek(self.offset)?;
                return Ok(None);
            };
            if start + rest > MAX_LINE + 1 {
                self.seek(self.offset + start + rest)?;
            } else {
                self.file.seek(SeekFrom::Start(self.offset + start))?;
                self.line.resize((start + rest) as usize, 0);
                self.file.read_exact(&mut self.line[start as usize..])?;
            }
        }
        Ok(Some(&self.line))
    }

    /// Moves past the line that [`Self::peek`] gave.
    pub(crate) fn advance(&mut self) {
        self.offset += self.line.len() as u64;
        self.tail.extend_from_slice(&self.line[self.line.len().saturating_sub(TAIL)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL));
        self.line.clear();
        self.line.shrink_to(USUAL_LINE as usize);
    }

    pub(crate) fn seek(&mut self, offset: u64) -> io::Result<()> {
        let start = offset.saturating_sub(TAIL as u64);
        self.file.seek(SeekFrom::Start(start))?;
        self.tail.clear();
        self.file.by_ref().take(offset - start).read_to_end(&mut self.tail)?;
        self.offset = offset;
        self.line.clear();
        Ok(())
    }

    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    pub(crate) fn checked_offset(&self) -> CheckedOffset {
        let digest = Sha256::digest(&self.tail)
            .iter()
            .take(8)
            .fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        CheckedOffset { offset: self.offset, digest }
    }

    /// Moves to `place`, and tells whether the file still has the same bytes before it.
    pub(crate) fn holds(&mut self, place: &CheckedOffset) -> io::Result<bool> {
        self.seek(place.offset)?;
        Ok(place.offset == 0 || self.checked_offset() == *place)
    }

    /// How many bytes remain of the current line, or `None` if its end has not been written.
    fn measure_rest(&mut self) -> io::Result<Option<u64>> {
        let (length, mut last) = (self.file.skip_until(b'\n')?, [0]);
        if length > 0 {
            self.file.seek_relative(-1)?;
            self.file.read_exact(&mut last)?;
        }
        Ok((last == *b"\n").then_some(length as u64))
    }
}
