//! The `mem-mcp` command.

use std::env;
use std::process::ExitCode;

use clap::Parser;
use jiff::tz::TimeZone;
use mem_store::Environment;

/// Serves mem's memories to an MCP client on standard input and output.
///
/// The project is the one around the working folder, unless the client names another in
/// CLAUDE_PROJECT_DIR or CURSOR_PROJECT_DIR.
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
    let (folder, session) = (env::current_dir().ok(), env::var("CLAUDE_CODE_SESSION_ID").ok());
    Ok(mem_mcp::serve_session(environment, folder, session, |name| env::var_os(name))?)
}
