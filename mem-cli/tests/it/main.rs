//! The `mem` binary, run as people and clients run it.

mod claude;
