//! The programs are in `src/bin`. This library runs the code in `docs/library.md` as tests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
