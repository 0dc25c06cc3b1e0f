//! Identifiers. They are digests of what they name, since the core has no randomness and no clock.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGEST_LEN: usize = 12;

/// Twelve characters (60 bits) of the SHA-256 of `parts`, in an alphabet with no lookalikes.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..DIGEST_LEN]
        .iter()
        .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]))
        .collect()
}

pub(crate) fn is_digest(text: &str) -> bool {
    text.len() == DIGEST_LEN && text.bytes().all(|byte| ALPHABET.contains(&byte))
}

/// Whether an id from outside can stand in injected text and in a file name as it is.
pub(crate) fn is_well_formed(id: &str) -> bool {
    id.len() >= 6 && is_plain(id)
}

/// The same for one of any length, as the person may type a short one into the database.
pub(crate) fn is_plain(id: &str) -> bool {
    (1..=64).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

macro_rules! identifier {
    ($(#[$doc:meta])* $type:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $type(String);

        impl $type {
            /// Wraps one that was stored or shown earlier.
            pub fn new(id: impl Into<String>) -> Self {
                Self(id.into())
            }

            /// The characters.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

identifier! {
    /// Names one memory, on every machine.
    MemoryId
}

identifier! {
    /// Names one project. Names can match by chance; ids do not.
    ProjectId
}

identifier! {
    /// Names one version of a memory: a digest of its content and of the versions before it.
    Revision
}
