//! One settings file: its text as the person left it, and its meaning, whatever its syntax.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

use super::{Error, json_text, toml_text};

/// As the last of some keys, the place after a list's last item.
pub(super) const END: &str = "-";
const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Json,
    JsonWithComments,
    Toml,
}

/// What is wrong with a text, and at which byte.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) cause: String,
}

pub(super) struct Document {
    pub(super) path: PathBuf,
    /// The file as it was read, if it existed.
    pub(super) original: Option<Vec<u8>>,
    /// A phrase for each thing changed.
    pub(super) edits: Vec<String>,
    syntax: Syntax,
    bom: &'static str,
    text: String,
    value: Value,
}

impl Document {
    /// A missing file reads as an empty one.
    pub(super) fn read(path: PathBuf, syntax: Syntax) -> Result<Self, Error> {
        let original = read_if_present(&path)?;
        let bytes = original.as_deref().unwrap_or_default();
        let text = str::from_utf8(bytes).map_err(|error| {
            Fault { offset: error.valid_up_to(), cause: "the text is not UTF-8".into() }
                .in_file(&path, bytes)
        })?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let text = text[bom.len()..].to_owned();
        let value = syntax.parse(&text).map_err(|fault| fault.in_file(&path, text.as_bytes()))?;
        Ok(Self { path, original, edits: Vec::new(), syntax, bom, text, value })
    }

    pub(super) fn get(&self, keys: &[impl AsRef<str>]) -> Option<&Value> {
        keys.iter().try_fold(&self.value, |value, key| value.get(key.as_ref()))
    }

    /// The items of the list at `keys`, or none if there is no list.
    pub(super) fn list(&self, keys: &[impl AsRef<str>]) -> &[Value] {
        self.get(keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Puts `value` at `keys`, creating what leads there. A list's items have their indexes as keys.
    pub(super) fn set(&mut self, keys: &[impl AsRef<str>], value: Value) -> Result<(), Error> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let set = |text: &str| match self.syntax {
            Syntax::Json | Syntax::JsonWithComments => json_text::set(text, &keys, value.clone()),
            Syntax::Toml => toml_text::set(text, &keys, &value),
        };
        let edited = set(&self.text).map_err(|fault| {
            // Earlier edits have moved the lines, and the person needs the one on disk.
            let original = String::from_utf8_lossy(self.original.as_deref().unwrap_or_default());
            let original = &original[self.bom.len()..];
            set(original).err().unwrap_or(fault).in_file(&self.path, original.as_bytes())
        })?;
        self.replace_text(edited)
    }

    /// Removes what is at `keys`, and every container that held nothing else.
    pub(super) fn remove(&mut self, keys: &[impl AsRef<str>]) -> Result<(), Error> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let edited = match self.syntax {
            Syntax::Json | Syntax::JsonWithComments => json_text::remove(&self.text, &keys),
            Syntax::Toml => toml_text::remove(&self.text, &keys),
        };
        self.replace_text(edited.map_err(|fault| fault.in_file(&self.path, self.text.as_bytes()))?)
    }

    /// Whether the file says nothing, even in a comment.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || "{}".contains(c))
    }

    pub(super) fn contents(&self) -> String {
        format!("{}{}", self.bom, self.text)
    }

    /// Parsing each result means that a faulty edit can never reach the disk.
    fn replace_text(&mut self, edited: String) -> Result<(), Error> {
        self.value = self
            .syntax
            .parse(&edited)
            .map_err(|fault| fault.in_file(&self.path, edited.as_bytes()))?;
        self.text = edited;
        Ok(())
    }
}

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::Read { path: path.into(), cause }),
    }
}

impl Syntax {
    fn parse(self, text: &str) -> Result<Value, Fault> {
        match self {
            Self::Json | Self::JsonWithComments => {
                json_text::parse(text, self == Self::JsonWithComments)
            }
            Self::Toml => toml_text::parse(text),
        }
    }
}

impl Fault {
    fn in_file(self, path: &Path, text: &[u8]) -> Error {
        let line = 1 + text.iter().take(self.offset).filter(|&&byte| byte == b'\n').count();
        Error::Malformed { path: path.into(), line, cause: self.cause }
    }
}
