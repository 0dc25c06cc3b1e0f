//! Writing the person's choices to mem's own settings.

use std::path::PathBuf;

use serde_json::Value;

use super::{Client, Error, Places, Plan};
use crate::settings::{SettingsFile, Syntax};

/// Plans to set keys of `[summary]` in mem's own settings at `file`. A null removes its key.
pub fn set_review(file: PathBuf, places: &Places, keys: &[(&str, Value)]) -> Result<Plan, Error> {
    set_settings(file, places, "summary", keys)
}

/// The same for any section.
#[doc(hidden)]
pub fn set_settings(
    file: PathBuf,
    places: &Places,
    section: &str,
    keys: &[(&str, Value)],
) -> Result<Plan, Error> {
    let mut settings = SettingsFile::read(file, Syntax::Toml)?;
    for (key, value) in keys {
        let path = [section, key];
        if settings.get(&path).unwrap_or(&Value::Null) == value {
            continue;
        }
        if value.is_null() {
            settings.remove(&path)?;
            settings.edits.push(format!("remove {section}.{key}"));
        } else {
            settings.set(&path, value.clone())?;
            settings.edits.push(format!("set {section}.{key} to {value}"));
        }
    }
    Ok(Plan::new(Client::DEFAULT, places, [settings].into_iter()))
}
