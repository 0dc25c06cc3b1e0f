//! mem-hooks through its public interface.

mod inspect;
mod install;
mod opencode;
