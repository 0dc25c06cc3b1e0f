//! Reading English, Chinese and their mixture. Nothing here knows what a memory is.
//!
//! The phrases by which the other rooms judge a text are data, in `words/`.

mod clauses;
mod clean;
mod dates;
mod keywords;
mod length;
mod lexicon;
mod lines;
mod numerals;
mod passages;
mod phrases;
mod quotes;
mod script;
mod sentences;
mod terms;
mod tokens;
mod translations;
mod wording;
pub mod words;

pub(crate) use clauses::{clause_starts, is_pause, is_punctuation, trim};
pub(crate) use clean::{canonical, letters};
pub use clean::{one_line, printable};
pub(crate) use dates::{Period, Tense, last_day};
pub(crate) use keywords::Keywords;
pub use length::{clip, clip_chars, word_count};
pub(crate) use length::{head, tail};
pub(crate) use lexicon::Lexicon;
pub use lines::ends_in_colon;
pub(crate) use lines::{fence, is_blank, is_heading, is_prose, list_item};
pub(crate) use numerals::numeral;
pub(crate) use passages::{PASSAGE, passages};
pub use phrases::Phrases;
pub(crate) use quotes::{closing_quote, unquoted, without_quotations};
pub(crate) use script::{fold, is_cjk, is_han};
pub use script::{is_chinese, is_unspaced};
pub use sentences::sentences;
pub(crate) use sentences::{append, ends_in_question_mark, is_stop, sentence_end};
pub use terms::{Term, Terms};
pub(crate) use tokens::{Token, TokenKind, assertions, span, tokens};
pub use wording::Wording;
