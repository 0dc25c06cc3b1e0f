//! Tests of the public interface, a module for each subject.

#[cfg(feature = "model")]
mod model;
