//! A server that offers nothing, for a client that has mem's tools from another.

use rmcp::ServerHandler;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};

pub(crate) struct Idle;

impl ServerHandler for Idle {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::default())
            .with_server_info(Implementation::new("mem", env!("CARGO_PKG_VERSION")))
    }
}
