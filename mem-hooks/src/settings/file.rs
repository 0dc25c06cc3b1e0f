//! One settings file: its text as the person left it, and its meaning, whatever its syntax.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mem_store::text;
use serde_json::Value;

use super::{Error, json, toml};

/// As the last of some keys, the place after a list's last item.
pub(crate) const END: &str = "-";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    Json,
    JsonWithComments,
    /// With comments too.
    JsonWithTrailingCommas,
    Toml,
    /// A file that is mem's as a whole, such as a script. It has no keys.
    Text,
}

/// What is wrong with a text, and at which byte.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) cause: String,
}

pub(crate) struct SettingsFile {
    pub(crate) path: PathBuf,
    /// The file as it was read, if it existed.
    pub(crate) original: Option<Vec<u8>>,
    /// A phrase for each thing changed.
    pub(crate) edits: Vec<String>,
    syntax: Syntax,
    /// How many of the original's bytes come before its text. They are written back.
    text_start: usize,
    text: String,
    value: Value,
}

impl SettingsFile {
    /// A missing file reads as an empty one.
    pub(crate) fn read(path: PathBuf, syntax: Syntax) -> Result<Self, Error> {
        let original = read_if_present(&path)?;
        let bytes = original.as_deref().unwrap_or_default();
        // No other encoding could be written back.
        str::from_utf8(bytes).map_err(|error| {
            Fault { offset: error.valid_up_to(), cause: "the text is not UTF-8".into() }
                .in_file(&path, bytes)
        })?;
        let text = text::read(bytes).map_err(|cause| Error::Read { path: path.clone(), cause })?;
        let text_start = bytes.len() - text.len();
        let value = syntax.parse(&text).map_err(|fault| fault.in_file(&path, text.as_bytes()))?;
        Ok(Self { path, original, edits: Vec::new(), syntax, text_start, text, value })
    }

    pub(crate) fn get(&self, keys: &[impl AsRef<str>]) -> Option<&Value> {
        keys.iter().try_fold(&self.value, |value, key| value.get(key.as_ref()))
    }

    /// The items of the list at `keys`, or none if there is no list.
    pub(crate) fn list(&self, keys: &[impl AsRef<str>]) -> &[Value] {
        self.get(keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Puts `value` at `keys`, creating what leads there. A list's items have their indexes as keys.
    pub(crate) fn set(&mut self, keys: &[impl AsRef<str>], value: Value) -> Result<(), Error> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let set = |text: &str| match self.syntax {
            Syntax::Json | Syntax::JsonWithComments | Syntax::JsonWithTrailingCommas => {
                json::set(text, &keys, value.clone())
            }
            Syntax::Toml => toml::set(text, &keys, &value),
            Syntax::Text => unreachable!("plain text has no keys"),
        };
        let edited = set(&self.text).map_err(|fault| {
            // Earlier edits have moved the lines, and the person needs the one on disk.
            let original = text::read(self.original.as_deref().unwrap_or_default());
            let original = original.unwrap_or_default();
            set(&original).err().unwrap_or(fault).in_file(&self.path, original.as_bytes())
        })?;
        self.replace_text(edited)
    }

    /// Removes what is at `keys`, and every container that held nothing else.
    pub(crate) fn remove(&mut self, keys: &[impl AsRef<str>]) -> Result<(), Error> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let edited = match self.syntax {
            Syntax::Json | Syntax::JsonWithComments | Syntax::JsonWithTrailingCommas => {
                json::remove(&self.text, &keys)
            }
            Syntax::Toml => toml::remove(&self.text, &keys),
            Syntax::Text => unreachable!("plain text has no keys"),
        };
        self.replace_text(edited.map_err(|fault| fault.in_file(&self.path, self.text.as_bytes()))?)
    }

    /// Whether the file says nothing, even in a comment.
    pub(crate) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || "{}".contains(c))
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn contents(&self) -> Vec<u8> {
        [&self.original.as_deref().unwrap_or_default()[..self.text_start], self.text.as_bytes()]
            .concat()
    }

    /// Parsing each result means that a faulty edit can never reach the disk.
    pub(crate) fn replace_text(&mut self, edited: String) -> Result<(), Error> {
        self.value = self
            .syntax
            .parse(&edited)
            .map_err(|fault| fault.in_file(&self.path, edited.as_bytes()))?;
        self.text = edited;
        Ok(())
    }
}

pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::Read { path: path.into(), cause }),
    }
}

impl Syntax {
    fn parse(self, text: &str) -> Result<Value, Fault> {
        match self {
            Self::Json | Self::JsonWithComments | Self::JsonWithTrailingCommas => {
                json::parse(text, self)
            }
            Self::Toml => toml::parse(text),
            Self::Text => Ok(Value::Null),
        }
    }
}

impl Fault {
    fn in_file(self, path: &Path, text: &[u8]) -> Error {
        let line = 1 + text.iter().take(self.offset).filter(|&&byte| byte == b'\n').count();
        Error::Malformed { path: path.into(), line, cause: self.cause }
    }
}
