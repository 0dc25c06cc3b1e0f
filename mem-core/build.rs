//! Compiles the word lists and the token vocabulary, so that no hook has to parse either.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

const WORDS: &str = "src/language/words";
/// The files of word lists that other crates read.
const EXPORTED: [&str; 2] = ["decisions", "documents"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={WORDS}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    word_lists(&out)?;
    token_vocabulary(&out)
}

/// Writes `words.rs`, with a constant for each list, and `examples.rs`, for the test of them all.
fn word_lists(out: &Path) -> Result<(), Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(WORDS)? {
        files.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    files.sort();
    let (mut words, mut examples) = (String::new(), String::new());
    for file in files {
        let path = format!("{WORDS}/{file}.toml");
        let lists = std::fs::read_to_string(&path)?.parse::<DocumentMut>();
        let visibility = if EXPORTED.contains(&file.as_str()) { "pub" } else { "pub(crate)" };
        writeln!(words, "/// `{path}`\n{visibility} mod {file} {{\nuse crate::language::Phrases;")?;
        for (name, list) in lists.map_err(|cause| format!("{path}: {cause}"))?.iter() {
            let lacks = |key: &str| format!("{path}: {name} needs `{key}`");
            let text = |key| list.get(key).and_then(Item::as_str).ok_or_else(|| lacks(key));
            let texts = |key| {
                let array = list.get(key).and_then(Item::as_array);
                let texts = array.and_then(|array| array.iter().map(|one| one.as_str()).collect());
                texts.filter(|texts: &Vec<_>| !texts.is_empty()).ok_or_else(|| lacks(key))
            };
            let (about, matching, phrases) = (text("about")?, text("match")?, texts("phrases")?);
            let (yes, no, phrases) = (texts("yes")?, texts("no")?, phrases.join("\n"));
            writeln!(words, "#[doc = {about:?}]")?;
            writeln!(words, "{visibility} const {name}: Phrases = Phrases::new({phrases:?});")?;
            writeln!(
                examples,
                "List {{ file: {file:?}, name: {name:?}, matching: {matching:?}, \
                 phrases: super::{file}::{name}, yes: &{yes:?}, no: &{no:?} }},"
            )?;
        }
        words.push_str("}\n");
    }
    std::fs::write(out.join("words.rs"), words)?;
    Ok(std::fs::write(out.join("examples.rs"), format!("[{examples}]"))?)
}

/// Writes `cl100k_base` as an automaton, which `src/inject/token_count.rs` searches where it lies.
fn token_vocabulary(out: &Path) -> Result<(), Box<dyn Error>> {
    let encoding = tiktoken_rs::cl100k_base()?;
    // The special tokens come after a gap in the ranks.
    let ordinary =
        (0..).map_while(|rank| Some((encoding.decode_bytes(&[rank]).ok()?, u64::from(rank))));
    let mut tokens: Vec<_> = ordinary.collect();
    tokens.sort_unstable();
    Ok(std::fs::write(out.join("cl100k.fst"), fst::Map::from_iter(tokens)?.as_fst().as_bytes())?)
}
