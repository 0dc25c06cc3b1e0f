//! Tests of the public interface.

mod redact;
