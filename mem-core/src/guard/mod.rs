//! What a tool call does, what a memory forbids, and whether the one breaks the other.

mod action;
mod ban;
mod call;

pub use action::Action;
pub(crate) use action::outline;
pub use ban::{Guarded, check_forbids};
pub(crate) use ban::{Target, prohibitions, rejections};
pub(crate) use call::ResolvedCall;
pub use call::ToolCall;
