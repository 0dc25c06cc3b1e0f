//! The `mem` command.

fn main() -> std::process::ExitCode {
    mem_cli::main()
}
