//! Keeping the home open. The server lives long, and much changes between requests.

use std::path::Path;
use std::time::SystemTime;

use mem_core::Timestamp;
use mem_store::{Environment, Home};

use crate::caller::Caller;
use crate::error::RequestError;
use crate::request::McpRequest;

/// The most hand edits indexed, and memories embedded, before an answer. The worker does the rest.
const MAX_EDITS: usize = 1_024;
const MAX_EMBEDDED: usize = 16;

/// A home that stays open between requests, so that its model is warm.
pub(crate) struct WarmHome {
    home: Home,
    settings: Option<FileVersion>,
    database: Option<FileVersion>,
}

impl WarmHome {
    /// `kept` if it is still what the files say, or else the home opened again.
    pub(crate) fn renew(
        kept: Option<Self>,
        environment: &Environment,
    ) -> Result<Self, RequestError> {
        let settings = version(&environment.config_file());
        let current = kept.filter(|kept| {
            kept.settings == settings
                && kept.database == version(&kept.home.database())
                && kept.home.model_problem().is_none()
        });
        if let Some(current) = current {
            return Ok(current);
        }
        let home = Home::open(environment)?;
        Ok(Self { settings, database: version(&home.database()), home })
    }

    /// Writes what a request changed to the mirror, as no worker follows a client without hooks.
    pub(crate) fn update_mirror(&mut self) {
        let _ = self.home.update_mirror(Timestamp::now());
    }

    pub(crate) fn request<'a>(
        &'a mut self,
        caller: Caller<'a>,
    ) -> Result<McpRequest<'a>, RequestError> {
        let request = McpRequest::new(&mut self.home, caller)?;
        // A store that cannot be written now can still be read.
        let engine = &mut request.home.engine;
        let _ = engine
            .absorb_edits(&request.cx, MAX_EDITS)
            .and_then(|_| engine.embed_missing(&request.cx, MAX_EMBEDDED));
        Ok(request)
    }
}

/// Changes when a file is edited or replaced.
type FileVersion = (SystemTime, u64);

fn version(path: &Path) -> Option<FileVersion> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
