//! mem-hooks through its public interface.

mod transcript;
