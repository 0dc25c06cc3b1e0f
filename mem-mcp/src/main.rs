//! The `mem-mcp` command.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use jiff::tz::TimeZone;
use mem_store::Environment;

/// Serves mem's memories to an MCP client on standard input and output.
///
/// The project is the one around CLAUDE_PROJECT_DIR, or else around the working folder.
/// `mem install` registers the server with a client.
#[derive(Parser)]
#[command(version)]
struct McpArgs;

#[expect(clippy::print_stderr, reason = "clients keep a server's standard error in their logs")]
fn main() -> ExitCode {
    McpArgs::parse();
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mem-mcp: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let environment = Environment::from_variables(|name| env::var_os(name), TimeZone::system())?;
    let named = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    let folder = named.map(PathBuf::from).or_else(|| env::current_dir().ok());
    Ok(mem_mcp::serve_session(environment, folder, env::var("CLAUDE_CODE_SESSION_ID").ok())?)
}
