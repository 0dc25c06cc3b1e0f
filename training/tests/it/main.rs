//! The checked-in head, with the real model.

mod head;
