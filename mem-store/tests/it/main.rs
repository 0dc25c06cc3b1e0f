//! Tests of the public interface, a module for each subject.

mod by_hand;
mod config;
mod contract;
mod home;
mod mirror;
#[cfg(feature = "model")]
mod model;
mod parity;
#[cfg(feature = "postgres")]
mod postgres;
mod project;
mod soak;
mod sync;
mod user;
