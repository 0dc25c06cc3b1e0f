//! The built-in model, run inside the process.

mod convert;
mod download;
mod encoder;
mod file;
mod math;
mod prepare;
mod product;
mod release;
mod tokenizer;
mod weights;

use std::path::Path;
use std::sync::OnceLock;

use mem_core::{EmbedError, Embedder, Embedding, Profile};
use rayon::{ThreadPool, ThreadPoolBuilder};

use file::ModelFile;
pub(super) use prepare::prepare_with_token;
pub use prepare::{DEFAULT_HUB, Progress, Source, prepare};
use tokenizer::{Normalizer, Tokenizer};
use weights::{SHARDS, Weights};

use super::Error;

/// The built-in model, ready to embed.
///
/// [`prepare()`] fetches it once and rewrites it as one file that needs no parsing. [`Model::open`]
/// maps that file, so a short-lived process pays only for the pages that it touches.
pub struct Model {
    file: ModelFile,
    profile: Profile,
    normalizer: OnceLock<Normalizer>,
    threads: OnceLock<ThreadPool>,
}

impl Model {
    /// Opens the model in the folder `cache`, or gives `None` if it has not been prepared there.
    ///
    /// This checks the file's length and framing, and leaves anything costlier to the first use.
    pub fn open(cache: &Path) -> Result<Option<Self>, Error> {
        Ok(ModelFile::open(&file::path(cache))?.map(|file| Self {
            file,
            profile: Profile::builtin(),
            normalizer: OnceLock::new(),
            threads: OnceLock::new(),
        }))
    }

    /// Reads the whole file, and fails if any of it has changed since it was prepared.
    pub fn verify(&self) -> Result<(), Error> {
        self.file.verify()
    }

    /// The ids of the tokens that the model reads for `text`: at most 512, with a mark at each end.
    pub fn tokenize(&self, text: &str) -> Result<Vec<u32>, Error> {
        Ok(self.tokenizer()?.encode(text))
    }

    fn tokenizer(&self) -> Result<Tokenizer<'_>, Error> {
        let normalizer = get_or_try_init(&self.normalizer, || {
            // The normaliser and the automaton both panic on damaged bytes.
            self.file.verify_tokenizer()?;
            Normalizer::from(self.file.charsmap()).map_err(|_| self.file.damaged())
        })?;
        Tokenizer::new(normalizer, self.file.pieces(), self.file.scores())
            .map_err(|_| self.file.damaged())
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Embedding>, Error> {
        let threads = get_or_try_init(&self.threads, || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let pool = ThreadPoolBuilder::new().num_threads(cores.min(SHARDS)).build();
            pool.map_err(|cause| Error::Threads { cause: cause.to_string() })
        })?;
        let tokenizer = self.tokenizer()?;
        let texts: Vec<_> = texts.iter().map(|text| tokenizer.encode(text)).collect();
        let weights = Weights::read(self.file.weights());
        let vectors = threads.install(|| encoder::encode(&weights, &texts));
        if !vectors.iter().flatten().all(|value| value.is_finite()) {
            return Err(self.file.damaged());
        }
        Ok(vectors.into_iter().map(Embedding::new).collect())
    }
}

impl Embedder for Model {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        self.encode(texts).map_err(EmbedError::new)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Model").field("file", &self.file).finish_non_exhaustive()
    }
}

/// Stands in for the `OnceLock` method of this name, which is not yet stable.
fn get_or_try_init<T>(
    cell: &OnceLock<T>,
    init: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    match cell.get() {
        Some(value) => Ok(value),
        None => init().map(|value| cell.get_or_init(|| value)),
    }
}
