//! What in a person's message is worth remembering.
//!
//! The input is what the person typed, with secrets already redacted. Code, logs, quotations and
//! reported speech inside it never yield a statement.
//!
//! ```
//! use mem_core::{Kind, capture};
//!
//! let found = capture::requested("Add a discount field. Remember: always store money as cents.");
//! assert_eq!(found[0].text, "always store money as cents");
//! assert_eq!(found[0].kind, Kind::Preference);
//! assert!(capture::requested("Do you remember how we store money?").is_empty());
//! ```

#[cfg_attr(not(feature = "training"), allow(unreachable_pub))]
mod claim;
#[cfg_attr(not(feature = "training"), allow(unreachable_pub, dead_code))]
mod classifier;
#[cfg_attr(not(feature = "training"), allow(unreachable_pub))]
mod features;
mod intent;
mod lasting;
mod list;
mod off_the_record;
mod omission;
mod own_language;
mod pasted;
mod pointing;
mod quotation;
mod request;
mod rules;
mod scope;
mod sentence;
mod standing;
mod statement;
mod switch;
#[cfg(feature = "training")]
pub mod training;
mod trigger;

pub(crate) use intent::{is_for_once, is_question, is_task, pleads};
pub(crate) use lasting::remarks;
pub use lasting::{SURE, lasting};
pub use off_the_record::is_off_the_record;
#[doc(hidden)]
pub use omission::{Omission, OmissionReason, left_out};
#[doc(hidden)]
pub use own_language::is_written_in_chinese;
#[doc(hidden)]
pub use pointing::{IndirectRequest, RequestKind, pointing};
pub use quotation::quoted;
pub(crate) use quotation::said;
pub(crate) use request::requests;
pub use request::{opens_with_request, requested};
pub(crate) use scope::holds_everywhere;
pub(crate) use sentence::own_sentences;
pub use statement::{Statement, kind_of};
#[doc(hidden)]
pub use switch::{Switch, switch};

#[cfg(test)]
mod tests;
