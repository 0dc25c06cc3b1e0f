//! Editing TOML, keeping its comments, order and line endings.

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::file::Fault;

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    toml_edit::de::from_str(text).map_err(|error| invalid(error.span(), error.message()))
}

pub(super) fn set(text: &str, keys: &[&str], value: &Value) -> Result<String, Fault> {
    let spanned = syntax_tree(text)?;
    let mut document = spanned.clone().into_mut();
    let mut value = value
        .serialize(ValueSerializer::new())
        .map_err(|error| invalid(None, &error.to_string()))?;
    let (mut item, mut original) = (document.as_item_mut(), Some(spanned.as_item()));
    let mut inline = false;
    for (depth, key) in keys.iter().enumerate() {
        if item.is_none() {
            let mut table = Table::new();
            table.set_implicit(true);
            *item = Item::Table(table);
        }
        if !item.is_table_like() {
            let offset = original.and_then(Item::span).map_or(0, |span| span.start);
            return Err(Fault {
                offset,
                cause: format!("`{}` should be a table", keys[..depth].join(".")),
            });
        }
        inline = item.is_inline_table();
        (item, original) = (&mut item[key], original.and_then(|table| table.get(key)));
    }
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = match value {
        toml_edit::Value::InlineTable(table) if !inline => Item::Table(table.into_table()),
        value => Item::Value(value),
    };
    Ok(render(&document, text))
}

pub(super) fn remove(text: &str, keys: &[&str]) -> Result<String, Fault> {
    let mut document = syntax_tree(text)?.into_mut();
    let removed = take(document.as_table_mut(), keys);
    // The parser gives a table the comments above it, which are often the end of the table before.
    let above = removed.as_ref().and_then(|item| item.as_table()?.decor().prefix()?.as_str());
    if let Some(comments) = above.filter(|above| above.contains('#')) {
        let trailing = format!(
            "{}\n{}",
            comments.trim_end(),
            document.trailing().as_str().unwrap_or_default()
        );
        document.set_trailing(trailing);
    }
    Ok(render(&document, text))
}

fn take(table: &mut dyn TableLike, keys: &[&str]) -> Option<Item> {
    let (key, rest) = keys.split_first()?;
    if rest.is_empty() {
        return table.remove(key);
    }
    // A table that exists only as part of a header vanishes with its last child; one that was written out stays.
    take(table.get_mut(key)?.as_table_like_mut()?, rest)
}

/// `toml_edit` always writes line feeds, and one at the end.
fn render(document: &DocumentMut, original: &str) -> String {
    let mut text = document.to_string().replace("\r\n", "\n");
    if !original.is_empty() && !original.ends_with('\n') && text.ends_with('\n') {
        text.pop();
    }
    if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

fn syntax_tree(text: &str) -> Result<Document<&str>, Fault> {
    Document::parse(text).map_err(|error| invalid(error.span(), error.message()))
}

fn invalid(span: Option<std::ops::Range<usize>>, message: &str) -> Fault {
    Fault { offset: span.map_or(0, |span| span.start), cause: format!("invalid TOML ({message})") }
}
