//! One module for each command.

pub(crate) mod add;
pub(crate) mod archive;
pub(crate) mod backup;
pub(crate) mod completions;
mod consent;
pub(crate) mod delete;
pub(crate) mod edit;
pub(crate) mod export;
mod filters;
pub(crate) mod hook;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod install;
pub(crate) mod list;
pub(crate) mod mcp;
pub(crate) mod project;
pub(crate) mod restore;
pub(crate) mod review;
pub(crate) mod scan;
pub(crate) mod search;
pub(crate) mod show;
pub(crate) mod status;
pub(crate) mod sync;
pub(crate) mod uninstall;
pub(crate) mod why;
