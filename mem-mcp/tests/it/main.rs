//! The `mem-mcp` binary, in a cleared environment and a temporary home.

mod clients;
mod lifetime;
mod sandbox;
mod sdk;
mod tools;
mod wire;
mod without_folder;
