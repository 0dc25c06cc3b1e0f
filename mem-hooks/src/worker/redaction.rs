//! What is kept out of memories, summaries and requests to a model.

use mem_core::printable;
use mem_store::Home;

pub(super) fn redacted(home: &Home, text: &str) -> String {
    home.engine.redactor().redact(&printable(text)).into_owned()
}
