//! mem-hooks through its public interface.

mod commands;
mod inspect;
mod install;
mod opencode;
mod plugin;
