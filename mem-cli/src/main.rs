//! The `mem` command.

fn main() {}
