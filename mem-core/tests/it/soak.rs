//! The size of a test that repeats a trial many times.

/// `full` if the environment has `MEM_SOAK=1`, and otherwise `quick`.
pub(crate) fn soak<T>(quick: T, full: T) -> T {
    if std::env::var_os("MEM_SOAK").is_some_and(|value| value == "1") { full } else { quick }
}
