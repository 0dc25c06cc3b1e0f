//! Compiles the vocabulary of `cl100k_base` into an automaton, which `src/inject/tokens.rs` searches where it lies.

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let encoding = tiktoken_rs::cl100k_base()?;
    // The special tokens come after a gap in the ranks.
    let ordinary =
        (0..).map_while(|rank| Some((encoding.decode_bytes(&[rank]).ok()?, u64::from(rank))));
    let mut tokens: Vec<_> = ordinary.collect();
    tokens.sort_unstable();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    Ok(std::fs::write(folder.join("cl100k.fst"), fst::Map::from_iter(tokens)?.as_fst().as_bytes())?)
}
