//! Fetches published files from a hub, carrying on from whatever is already on disk.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use ureq::http::{StatusCode, header};
use ureq::{Agent, Proxy};

use super::release::ReleaseFile;
use super::{Error, Progress};

/// Bounds silence, not the whole transfer, so that a slow line still finishes.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

/// Leaves each of `files` in `folder`, whole and with the right hash.
pub(super) fn download(
    agent: &Agent,
    hub: &str,
    files: &[ReleaseFile<'_>],
    folder: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(Error::cache(folder))?;
    let total = files.iter().map(|file| file.size).sum();
    let mut finished = 0;
    for file in files {
        let transfer = Transfer { agent, url: file.url(hub), path: &folder.join(file.name), file };
        transfer.complete(&mut |done| {
            progress(Progress::Downloading { done: finished + done, total })
        })?;
        finished += file.size;
    }
    Ok(())
}

pub(super) fn agent(proxy: Option<Proxy>) -> Agent {
    crate::http::config(proxy)
        .timeout_per_read(Some(STALL_TIMEOUT))
        .timeout_per_write(Some(STALL_TIMEOUT))
        .build()
        .into()
}

struct Transfer<'a> {
    agent: &'a Agent,
    url: String,
    path: &'a Path,
    file: &'a ReleaseFile<'a>,
}

impl Transfer<'_> {
    /// Reconnects for as long as each attempt gets further than the last.
    fn complete(&self, progress: &mut dyn FnMut(u64)) -> Result<(), Error> {
        loop {
            let before = self.on_disk();
            match self.attempt(before, progress) {
                Ok(()) => break,
                Err(Error::Download { .. }) if self.on_disk() > before => {}
                Err(error) => return Err(error),
            }
        }
        self.file.check(self.path).or_else(|cause| {
            fs::remove_file(self.path).map_err(Error::cache(self.path))?;
            Err(self.failed(cause))
        })
    }

    fn attempt(&self, mut done: u64, progress: &mut dyn FnMut(u64)) -> Result<(), Error> {
        progress(done.min(self.file.size));
        if done >= self.file.size {
            return Ok(());
        }
        let mut request = self.agent.get(&self.url);
        if done > 0 {
            request = request.header(header::RANGE, format!("bytes={done}-"));
        }
        let response = request.call().map_err(|cause| self.failed(cause))?;
        let output = if response.status() == StatusCode::PARTIAL_CONTENT {
            File::options().create(true).append(true).open(self.path)
        } else {
            done = 0;
            File::create(self.path)
        };
        let mut output = output.map_err(Error::cache(self.path))?;
        let mut body = response.into_body().into_reader().take(self.file.size - done);
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = body.read(&mut buffer).map_err(|cause| self.failed(cause))? {
            output.write_all(&buffer[..length]).map_err(Error::cache(self.path))?;
            done += length as u64;
            progress(done);
        }
        Ok(())
    }

    fn on_disk(&self) -> u64 {
        fs::metadata(self.path).map_or(0, |metadata| metadata.len())
    }

    fn failed(&self, cause: impl ToString) -> Error {
        Error::Download { url: self.url.clone(), cause: cause.to_string() }
    }
}

#[cfg(test)]
mod tests;
