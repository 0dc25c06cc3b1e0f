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
mod cues;
#[cfg_attr(not(feature = "training"), allow(unreachable_pub))]
mod features;
mod goal;
#[cfg_attr(not(feature = "training"), allow(unreachable_pub, dead_code))]
mod head;
mod intent;
mod lasting;
mod listing;
mod next_steps;
mod omission;
mod outcome;
mod pointing;
mod prose;
mod quotation;
mod reach;
mod request;
mod request_words;
mod rules;
mod standing;
mod statement;
mod traditional;
#[cfg(feature = "training")]
pub mod training;
mod voice;

pub(crate) use goal::{goal, goes_on, has_task, is_aside, is_brief, resumes};
pub(crate) use intent::{is_for_once, pleads};
pub(crate) use lasting::remarks;
pub use lasting::{SURE, lasting};
pub(crate) use next_steps::next_steps;
#[doc(hidden)]
pub use omission::{Omission, Why, left_out};
pub(crate) use outcome::outcome;
#[doc(hidden)]
pub use pointing::{Act, Pointing, pointing};
#[doc(hidden)]
pub use quotation::said;
pub use quotation::{is_off_the_record, quoted};
pub(crate) use reach::holds_everywhere;
pub use request::{opens_with_request, requested};
pub use statement::{Statement, kind_of};

#[cfg(test)]
mod tests;
