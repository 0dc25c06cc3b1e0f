//! The prepared file: where it lives, how it is framed, and whether it is intact.
//!
//! In order, it holds the weights, the pieces' scores, the normaliser's table, the automaton of
//! pieces and a [`Trailer`]. Numbers are little-endian.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::Error;
use super::tokenizer::{Score, Vocabulary};
use super::weights::{self, Bf16, PIECES};
use crate::platform;

/// The last part is the format's version. Raise it with any change to the bytes, so that two
/// versions of mem can share a cache.
pub(super) const FOLDER: &str = "granite-embedding-107m-multilingual-v1";

const DENSE_END: usize = weights::DENSE_COUNT * size_of::<Bf16>();
const SCORES_START: usize = weights::COUNT * size_of::<Bf16>();
const CHARSMAP_START: usize = SCORES_START + PIECES * size_of::<Score>();
const HUGE_PAGE: usize = 2 << 20;

pub(super) fn path(cache: &Path) -> PathBuf {
    cache.join(FOLDER).join("model.bin")
}

/// A prepared file, mapped, whose length agrees with its trailer.
#[derive(Debug)]
pub(super) struct ModelFile {
    path: PathBuf,
    map: Mmap,
    trailer: Trailer,
}

impl ModelFile {
    pub(super) fn open(path: &Path) -> Result<Option<Self>, Error> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(Error::cache(path))?,
        };
        #[expect(unsafe_code)]
        // SAFETY: mem never writes to a file under this name; a repair renames a new one over it.
        let map = unsafe { Mmap::map(&file) }.map_err(Error::cache(path))?;
        let trailer =
            Trailer::read(&map).ok_or_else(|| Error::Damaged { path: path.to_owned() })?;
        platform::prefer_huge_pages(&map, DENSE_END.next_multiple_of(HUGE_PAGE));
        Ok(Some(Self { path: path.to_owned(), map, trailer }))
    }

    pub(super) fn weights(&self) -> &[Bf16] {
        self.map[..SCORES_START].as_chunks().0
    }

    pub(super) fn scores(&self) -> &[Score] {
        self.map[SCORES_START..CHARSMAP_START].as_chunks().0
    }

    pub(super) fn charsmap(&self) -> &[u8] {
        &self.tables()[..self.trailer.charsmap_length as usize]
    }

    pub(super) fn pieces(&self) -> &[u8] {
        &self.tables()[self.trailer.charsmap_length as usize..]
    }

    pub(super) fn verify(&self) -> Result<(), Error> {
        self.compare(&self.map[..CHARSMAP_START], self.trailer.numbers_crc)?;
        self.verify_tokenizer()
    }

    pub(super) fn verify_tokenizer(&self) -> Result<(), Error> {
        self.compare(self.tables(), self.trailer.tables_crc)
    }

    pub(super) fn damaged(&self) -> Error {
        Error::Damaged { path: self.path.clone() }
    }

    fn tables(&self) -> &[u8] {
        &self.map[CHARSMAP_START..self.map.len() - Trailer::SIZE]
    }

    fn compare(&self, bytes: &[u8], crc: u32) -> Result<(), Error> {
        if crc32fast::hash(bytes) == crc { Ok(()) } else { Err(self.damaged()) }
    }
}

/// Writes a prepared file: the weights through [`Write`], then the rest in [`Writer::finish`].
pub(super) struct Writer {
    output: BufWriter<File>,
    crc: crc32fast::Hasher,
}

impl Writer {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            output: BufWriter::with_capacity(HUGE_PAGE, File::create(path)?),
            crc: crc32fast::Hasher::new(),
        })
    }

    pub(super) fn finish(mut self, vocabulary: &Vocabulary) -> io::Result<()> {
        self.write_all(vocabulary.scores.as_flattened())?;
        let numbers_crc = std::mem::take(&mut self.crc).finalize();
        self.write_all(&vocabulary.charsmap)?;
        self.write_all(&vocabulary.pieces)?;
        let trailer = Trailer {
            charsmap_length: vocabulary.charsmap.len() as u32,
            pieces_length: vocabulary.pieces.len() as u32,
            numbers_crc,
            tables_crc: self.crc.finalize(),
        };
        trailer.write(&mut self.output)?;
        self.output.into_inner()?.sync_all()
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Whole, aligned blocks let Linux cache the file in huge pages, which saves each process 2 ms.
        let room = HUGE_PAGE - self.output.buffer().len() % HUGE_PAGE;
        let written = self.output.write(&bytes[..room.min(bytes.len())])?;
        self.crc.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// The end of the file, which a truncation cannot spare.
#[derive(Debug)]
struct Trailer {
    charsmap_length: u32,
    pieces_length: u32,
    /// Covers the weights and the scores.
    numbers_crc: u32,
    /// Covers the normaliser's table and the automaton.
    tables_crc: u32,
}

impl Trailer {
    const SIZE: usize = size_of::<[u32; 4]>();

    fn read(file: &[u8]) -> Option<Self> {
        let (body, trailer) = file.split_last_chunk::<{ Self::SIZE }>()?;
        let [charsmap_length, pieces_length, numbers_crc, tables_crc] =
            std::array::from_fn(|field| u32::from_le_bytes(trailer.as_chunks().0[field]));
        let expected =
            CHARSMAP_START as u64 + u64::from(charsmap_length) + u64::from(pieces_length);
        (body.len() as u64 == expected).then_some(Self {
            charsmap_length,
            pieces_length,
            numbers_crc,
            tables_crc,
        })
    }

    fn write(&self, output: &mut impl Write) -> io::Result<()> {
        let fields = [self.charsmap_length, self.pieces_length, self.numbers_crc, self.tables_crc];
        output.write_all(fields.map(u32::to_le_bytes).as_flattened())
    }
}
