//! Fetches published files from a hub, carrying on from whatever is already on disk.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode, header};
use ureq::{Agent, Body, Proxy};

use super::release::ReleaseFile;
use super::{DEFAULT_HUB, Error, Progress};
use crate::http::{self, Confidential};

/// Bounds silence, not the whole transfer, so that a slow line still finishes.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a busy hub is waited for.
const PATIENCE: Duration = Duration::from_secs(60);

/// Leaves each of `files` in `folder`, whole and with the right hash.
pub(super) fn download(
    hub: &Hub<'_>,
    files: &[ReleaseFile<'_>],
    folder: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(Error::cache(folder))?;
    let total = files.iter().map(|file| file.size).sum();
    let mut finished = 0;
    for file in files {
        let transfer =
            Transfer { hub, url: file.url(hub.url), path: &folder.join(file.name), file };
        transfer.complete(&mut |done| {
            progress(Progress::Downloading { done: finished + done, total })
        })?;
        finished += file.size;
    }
    Ok(())
}

/// Hugging Face, or a mirror of it.
pub(super) struct Hub<'a> {
    agent: Agent,
    url: &'a str,
    token: Option<&'a str>,
}

impl<'a> Hub<'a> {
    /// `token` goes to Hugging Face alone: to no mirror, and not to where a redirect leads.
    pub(super) fn new(url: &'a str, token: Option<&'a str>, proxy: Option<Proxy>) -> Self {
        let config = http::config(proxy)
            .redirect_auth_headers(RedirectAuthHeaders::Never)
            .timeout_per_read(Some(STALL_TIMEOUT))
            .timeout_per_write(Some(STALL_TIMEOUT));
        let token = token.filter(|_| url.trim_end_matches('/') == DEFAULT_HUB);
        Self { agent: config.build().into(), url, token }
    }
}

struct Transfer<'a> {
    hub: &'a Hub<'a>,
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
        let response = self.request(done, self.hub.token)?;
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

    /// The file from the byte `start` on.
    fn request(&self, start: u64, token: Option<&str>) -> Result<Response<Body>, Error> {
        let request = |_| {
            let mut request = self.hub.agent.get(&self.url);
            if start > 0 {
                request = request.header(header::RANGE, format!("bytes={start}-"));
            }
            if let Some(token) = token {
                request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
            }
            request.call()
        };
        let confidential = Confidential { keys: Vec::from_iter(token), ..Confidential::default() };
        match http::send(PATIENCE, &confidential, request).map_err(|cause| self.failed(cause))? {
            // The files are public, so an expired token need not stand in the way.
            Err(refusal) if token.is_some() && matches!(refusal.status, 401 | 403) => {
                self.request(start, None)
            }
            answer => answer.map_err(|refusal| self.failed(format!("it answered with {refusal}"))),
        }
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
