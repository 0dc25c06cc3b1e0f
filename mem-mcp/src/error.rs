//! What can go wrong: with the server, and with one request.

/// Why the server stopped. A failed request does not stop it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused the runtime or the signal handler.
    #[error("cannot start the MCP server: {0}; check the limits on open files and threads")]
    Start(std::io::Error),
    /// The client did not keep to the protocol, or its end of the pipe closed.
    #[error("the connection to the MCP client failed: {0}; reconnect from the client")]
    Connection(Box<dyn std::error::Error + Send + Sync>),
}

/// The text that answers a request.
pub(crate) type Reply = Result<String, RequestError>;

/// Why a request failed, in words for the model that made it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("mem is off for this session (MEM_OFF is set), so nothing is read or saved")]
    Off,
    #[error("mem is off for this session (the user typed `mem off`), so nothing is read or saved")]
    SwitchedOff,
    #[error("capture.ignore in mem's settings covers this project, so nothing is read or saved")]
    Ignored,
    #[error("mem keeps no history of sessions; the user can start one with `mem history on`")]
    NoHistory,
    #[error("{0}; correct the arguments and call again")]
    Arguments(String),
    #[error("{name:?} names {count} projects; call overview for the projects, and give one's id")]
    UnknownProject { name: String, count: usize },
    #[error("mem panicked; please report this")]
    Panicked,
    #[error(transparent)]
    Engine(#[from] mem_core::Error),
    #[error(transparent)]
    Store(#[from] mem_store::Error),
}

impl RequestError {
    pub(crate) fn is_in_storage(&self) -> bool {
        matches!(self, Self::Store(_) | Self::Engine(mem_core::Error::Store(_)))
    }
}
