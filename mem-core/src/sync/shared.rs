//! What a team sees of a memory. It has no history, session, quote, source, branch, pin or trust:
//! those are each person's own.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::memory::id::digest;
use crate::{Kind, MemoryId, Revision, Status};

/// All that a team shares about one project.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TeamReplica {
    /// The memories.
    pub memories: BTreeMap<MemoryId, Shared>,
    /// Those that their authors took back.
    pub removed: BTreeMap<MemoryId, Removal>,
    /// Whether an older mem shares it, so that what format 2 added must stay out of it.
    #[doc(hidden)]
    pub is_format_1: bool,
}

/// A memory as a team has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of `Memory`")]
pub struct Shared {
    pub id: MemoryId,
    pub kind: Kind,
    pub text: String,
    pub reason: Option<String>,
    pub topics: Vec<String>,
    pub files: Vec<String>,
    pub rejects: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbids: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    pub status: Status,
    pub replaces: Vec<MemoryId>,
    /// Who last worded it, by their own account.
    pub author: String,
    pub created_at: Timestamp,
    /// Tells this version from an earlier one that reads the same.
    pub revision: Revision,
}

/// Why a memory is no longer shared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Removal {
    /// Its author erased it, and teammates' copies are erased too.
    Erased,
    /// Its author moved it out of the project, and teammates' copies are archived.
    Withdrawn,
}

impl Shared {
    /// Names what it says, whoever sent it and when.
    pub(crate) fn content(&self) -> String {
        let replaces: Vec<&str> = self.replaces.iter().map(MemoryId::as_str).collect();
        let content = digest(&[
            self.id.as_str(),
            self.kind.as_str(),
            self.status.as_str(),
            &self.text,
            self.reason.as_deref().unwrap_or_default(),
            &self.topics.join("\n"),
            &self.files.join("\n"),
            &self.rejects.join("\n"),
            &replaces.join("\n"),
        ]);
        // The marks of what was exchanged in format 1 must go on naming the same versions.
        if self.fits_format_1() {
            return content;
        }
        let end = self.expires_at.map_or(String::new(), |end| end.to_string());
        digest(&[&content, &self.when.join("\n"), &self.forbids.join("\n"), &end])
    }

    pub(crate) fn fits_format_1(&self) -> bool {
        self.when.is_empty() && self.forbids.is_empty() && self.expires_at.is_none()
    }

    /// Names this version. The revision alone would not show an edit by hand in the remote.
    pub(crate) fn version(&self) -> String {
        digest(&[&self.content(), self.revision.as_str()])
    }
}
