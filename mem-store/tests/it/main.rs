//! Tests of the public interface, a module for each subject.

mod contract;
#[cfg(feature = "model")]
mod model;
