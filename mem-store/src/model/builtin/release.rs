//! The published files that the model is made from, pinned by revision and hash.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use mem_core::Profile;
use sha2::{Digest, Sha256};

const REVISION: &str = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5";

pub(super) const TOKENIZER: ReleaseFile<'_> = ReleaseFile {
    name: "tokenizer.json",
    size: 9_081_382,
    sha256: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
};

pub(super) const TENSORS: ReleaseFile<'_> = ReleaseFile {
    name: "model.safetensors",
    size: 214_000_232,
    sha256: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
};

pub(super) const FILES: [ReleaseFile<'_>; 2] = [TOKENIZER, TENSORS];

/// One file of the model's repository.
pub(super) struct ReleaseFile<'a> {
    pub(super) name: &'a str,
    pub(super) size: u64,
    pub(super) sha256: &'a str,
}

impl ReleaseFile<'_> {
    pub(super) fn url(&self, hub: &str) -> String {
        let (hub, profile) = (hub.trim_end_matches('/'), Profile::builtin());
        format!("{hub}/{}/resolve/{REVISION}/{}", profile.name(), self.name)
    }

    /// Fails unless `path` holds exactly this file.
    pub(super) fn check(&self, path: &Path) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = Sha256::new();
        while let block @ [_, ..] = reader.fill_buf()? {
            hasher.update(block);
            let length = block.len();
            reader.consume(length);
        }
        let found: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        if found != self.sha256 {
            return Err(io::Error::other(format!("its SHA-256 is {found}, not {}", self.sha256)));
        }
        Ok(())
    }
}
