//! Writing the person's choice of a reviewing model to mem's own settings.

use std::path::PathBuf;

use serde_json::Value;

use super::{Client, Error, Places, Plan};
use crate::settings::{SettingsFile, Syntax};

/// Plans to set keys of `[summary]` in mem's own settings at `file`. A null removes its key.
pub fn set_review(file: PathBuf, places: &Places, keys: &[(&str, Value)]) -> Result<Plan, Error> {
    let mut settings = SettingsFile::read(file, Syntax::Toml)?;
    for (key, value) in keys {
        let path = ["summary", key];
        if settings.get(&path).unwrap_or(&Value::Null) == value {
            continue;
        }
        if value.is_null() {
            settings.remove(&path)?;
            settings.edits.push(format!("remove summary.{key}"));
        } else {
            settings.set(&path, value.clone())?;
            settings.edits.push(format!("set summary.{key} to {value}"));
        }
    }
    Ok(Plan::new(Client::DEFAULT, places, [settings].into_iter()))
}
