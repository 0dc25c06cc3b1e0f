//! Gets the model into the cache folder, once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ureq::Proxy;

use super::download::{Hub, download};
use super::release::FILES;
use super::{Error, Model, convert, file};

/// Where the model is published.
pub const DEFAULT_HUB: &str = "https://huggingface.co";

/// Where to get the model's files.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The base URL of Hugging Face ([`DEFAULT_HUB`]) or of a mirror.
    Hub(String),
    /// A folder that holds `model.safetensors` and `tokenizer.json`. It is only read.
    Folder(PathBuf),
}

/// What [`prepare`] is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Files are arriving from the hub.
    Downloading {
        /// Bytes on disk, with those of an earlier attempt.
        done: u64,
        /// Bytes in all the files.
        total: u64,
    },
    /// The files are being rewritten for a fast start.
    Preparing,
}

/// Makes the model ready for [`Model::open`] in the folder `cache`.
///
/// An intact model is left alone, with no call to `progress`, and a damaged one is replaced. An
/// interrupted download carries on where it stopped. A second process waits for the first.
pub fn prepare(
    cache: &Path,
    source: &Source,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    prepare_with_token(cache, source, None, progress)
}

/// `token` is the person's for [`DEFAULT_HUB`], which allows more downloads with one.
pub(crate) fn prepare_with_token(
    cache: &Path,
    source: &Source,
    token: Option<&str>,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    // Checked before the lock too, so that a read-only cache works.
    if is_intact(cache) {
        return Ok(());
    }
    let folder = cache.join(file::FOLDER);
    let _lock = lock(&folder)?;
    if is_intact(cache) {
        return Ok(());
    }

    let downloads = folder.join("downloads");
    let published = match source {
        Source::Hub(url) => {
            let hub = Hub::new(url, token, Proxy::try_from_env());
            download(&hub, &FILES, &downloads, progress).map(|()| &downloads)?
        }
        Source::Folder(folder) => check_folder(folder).map(|()| folder)?,
    };
    progress(Progress::Preparing);
    // The rename leaves readers with the old file or the new one, and never changes a mapped file.
    let (draft, path) = (folder.join("draft"), file::path(cache));
    convert::convert(published, &draft).map_err(Error::cache(&draft))?;
    fs::rename(&draft, &path).map_err(Error::cache(&path))?;
    if downloads.exists() {
        fs::remove_dir_all(&downloads).map_err(Error::cache(&downloads))?;
    }
    Ok(())
}

fn is_intact(cache: &Path) -> bool {
    matches!(Model::open(cache), Ok(Some(model)) if model.verify().is_ok())
}

/// Creates `folder` and keeps other processes out of it until the result is dropped.
fn lock(folder: &Path) -> Result<File, Error> {
    fs::create_dir_all(folder).map_err(Error::cache(folder))?;
    let path = folder.join("lock");
    File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::cache(&path))
}

fn check_folder(folder: &Path) -> Result<(), Error> {
    FILES.iter().try_for_each(|file| {
        let path = folder.join(file.name);
        file.check(&path).map_err(|cause| Error::Folder {
            path,
            cause: cause.to_string(),
            url: file.url(DEFAULT_HUB),
        })
    })
}
