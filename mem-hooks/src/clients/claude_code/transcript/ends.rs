//! What the two ends of a transcript say, without reading the rest.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use jiff::Timestamp;
use memchr::memmem::rfind;

/// How far into a file its first time is looked for, and how far before its end its last.
const FIRST_TIME_BYTES: u64 = 1 << 20;
const LAST_TIME_BYTES: u64 = 32 << 10;
/// The client's note that a schedule has fired is among the last few lines.
const FIRING_BYTES: u64 = 16 << 10;

pub(super) fn first_time(transcript: &Path) -> Option<Timestamp> {
    times(File::open(transcript).ok()?.take(FIRST_TIME_BYTES)).next()
}

pub(super) fn last_time(transcript: &Path) -> Option<Timestamp> {
    times(&tail(transcript, LAST_TIME_BYTES).ok()?[..]).max()
}

/// The client notes that a schedule has fired before the hook runs, and records its prompt after.
pub(super) fn is_schedule_firing(transcript: &Path) -> io::Result<bool> {
    let tail = tail(transcript, FIRING_BYTES)?;
    Ok(rfind(&tail, br#""scheduled_task_fire""#) > rfind(&tail, br#""role""#))
}

fn tail(transcript: &Path, bytes: u64) -> io::Result<Vec<u8>> {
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
