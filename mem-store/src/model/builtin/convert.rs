//! Rewrites the published files as the prepared one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Deserialize;

use super::file::Writer;
use super::release::{TENSORS, TOKENIZER};
use super::tokenizer::Vocabulary;
use super::weights::{Bf16, PANEL, WeightRun, Weights};

/// Reads the files in `published`, whose hashes have been checked, and writes `path`.
pub(super) fn convert(published: &Path, path: &Path) -> io::Result<()> {
    let vocabulary = vocabulary(&published.join(TOKENIZER.name))?;
    let tensors = Tensors::open(&published.join(TENSORS.name))?;
    let mut output = Writer::create(path)?;
    for run in Weights::runs() {
        match run {
            WeightRun::Values { tensor, range } => {
                _ = io::copy(&mut tensors.values(&tensor, range)?, &mut output)?
            }
            WeightRun::Panels { tensor, outputs, inputs } => {
                output.write_all(tensors.panels(&tensor, outputs, inputs)?.as_flattened())?;
            }
        }
    }
    output.finish(&vocabulary)
}

fn vocabulary(path: &Path) -> io::Result<Vocabulary> {
    #[derive(Deserialize)]
    struct TokenizerJson {
        normalizer: serde_json::Value,
        model: Unigram,
    }
    #[derive(Deserialize)]
    struct Unigram {
        vocab: Vec<(String, f64)>,
    }

    let TokenizerJson { normalizer, model } = serde_json::from_slice(&fs::read(path)?)?;
    let charsmap = <&str>::deserialize(&normalizer["normalizers"][0]["precompiled_charsmap"])?;
    let charsmap = BASE64_STANDARD.decode(charsmap).map_err(io::Error::other)?;
    Vocabulary::compile(charsmap, &model.vocab).map_err(io::Error::other)
}

/// A safetensors file, read a part at a time to keep memory low.
struct Tensors {
    file: File,
    metadata: Metadata,
    data_start: u64,
}

impl Tensors {
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let mut header = Vec::new();
        (&file).take(u64::from_le_bytes(length)).read_to_end(&mut header)?;
        Ok(Self {
            metadata: serde_json::from_slice(&header)?,
            data_start: file.stream_position()?,
            file,
        })
    }

    fn values(&self, tensor: &str, range: Range<usize>) -> io::Result<impl Read> {
        let start = self.info(tensor)?.data_offsets.0 + range.start * size_of::<Bf16>();
        (&self.file).seek(SeekFrom::Start(self.data_start + start as u64))?;
        Ok((&self.file).take((range.len() * size_of::<Bf16>()) as u64))
    }

    /// A published matrix has a row for each output.
    fn panels(
        &self,
        tensor: &str,
        outputs: Range<usize>,
        inputs: Range<usize>,
    ) -> io::Result<Vec<Bf16>> {
        let width = self.info(tensor)?.shape[1];
        let mut rows = vec![Bf16::default(); outputs.len() * width];
        self.values(tensor, outputs.start * width..outputs.end * width)?
            .read_exact(rows.as_flattened_mut())?;
        let mut panels = Vec::with_capacity(outputs.len() * inputs.len());
        for panel in rows.chunks_exact(PANEL * width) {
            for input in inputs.clone() {
                panels.extend(panel[input..].iter().step_by(width));
            }
        }
        Ok(panels)
    }

    fn info(&self, tensor: &str) -> io::Result<&TensorInfo> {
        self.metadata
            .info(tensor)
            .ok_or_else(|| io::Error::other(format!("the model has no tensor {tensor}")))
    }
}
