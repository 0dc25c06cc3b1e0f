//! The checked-in classifier, with the real model.

mod classifier;
