//! The MCP server of mem: the tools `remember`, `recall`, `overview`, `forget` and `history`, over stdio.

mod caller;
mod envelope;
mod error;
mod idle;
mod instructions;
mod notes;
mod request;
mod resources;
mod server;
mod stdio;
mod tools;
mod warm_home;

use std::ffi::OsString;
use std::path::PathBuf;

use mem_store::Environment;
use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt};

use caller::Start;
pub use error::Error;
use server::McpServer;
use stdio::Stdio;

/// Serves one client on standard input and output, until the input ends or SIGINT arrives.
///
/// `folder` is where the client works, and decides the project. With none, the scope is global.
/// This blocks on a runtime of its own, so it must not be called from within one.
pub fn serve(environment: Environment, folder: Option<PathBuf>) -> Result<(), Error> {
    serve_session(environment, folder, None, |_| None)
}

/// The same for a client that has named the session for which it starts the server, and that
/// may name its folder in a `variable`.
#[doc(hidden)]
pub fn serve_session(
    environment: Environment,
    folder: Option<PathBuf>,
    session: Option<String>,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Result<(), Error> {
    run(McpServer::new(environment, Start::new(folder, session, variable)))
}

/// Serves no tool, to a client that has them from another of mem's servers.
#[doc(hidden)]
pub fn serve_nothing() -> Result<(), Error> {
    run(idle::Idle)
}

fn run(server: impl ServerHandler) -> Result<(), Error> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::Start)?;
    runtime.block_on(async {
        tokio::select! {
            biased;
            interrupted = tokio::signal::ctrl_c() => interrupted.map_err(Error::Start),
            served = converse(server) => served,
        }
    })
}

async fn converse(server: impl ServerHandler) -> Result<(), Error> {
    match server.serve(Stdio::open().map_err(Error::Start)?).await {
        Ok(running) => {
            running.waiting().await.map(drop).map_err(|cause| Error::Connection(cause.into()))
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => Err(Error::Connection(cause.into())),
    }
}
