//! What the two ends of a transcript in JSON lines say, without reading the rest.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use jiff::Timestamp;

/// How far into a file its first time is looked for, and how far before its end its last.
const FIRST_TIME_BYTES: u64 = 1 << 20;
const LAST_TIME_BYTES: u64 = 32 << 10;

pub(crate) fn first_time(transcript: &Path) -> Option<Timestamp> {
    times(File::open(transcript).ok()?.take(FIRST_TIME_BYTES)).next()
}

pub(crate) fn last_time(transcript: &Path) -> Option<Timestamp> {
    times(&tail(transcript, LAST_TIME_BYTES).ok()?[..]).max()
}

pub(crate) fn tail(transcript: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(transcript)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

fn times(lines: impl Read) -> impl Iterator<Item = Timestamp> {
    #[derive(serde::Deserialize)]
    struct Dated {
        timestamp: Timestamp,
    }
    let lines = BufReader::new(lines).split(b'\n').map_while(Result::ok);
    lines.filter_map(|line| Some(serde_json::from_slice::<Dated>(&line).ok()?.timestamp))
}
