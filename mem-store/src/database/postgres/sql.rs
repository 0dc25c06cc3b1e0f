//! SQL with its parameters. Their types are sent along, which saves the round trip of preparing it.

use std::fmt::Display;

use jiff::Timestamp;
use postgres::fallible_iterator::FallibleIterator;
use postgres::types::{ToSql, Type};
use postgres::{Client, Row};

use super::Result;
use crate::database::query::{after_prefix, sql_limit};

/// The condition that a row is the team's or this role's. Row-level security says the same, but
/// does not bind a superuser or the schema's owner.
pub(super) const IS_VISIBLE: &str = "private_to IN ('', current_user::text)";

/// Each method but [`Sql::new`] gives the next parameter its value, from `$1` on.
pub(super) struct Sql {
    sql: String,
    values: Vec<(Box<dyn ToSql + Send + Sync>, Type)>,
}

impl Sql {
    pub(super) fn new(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), values: Vec::new() }
    }

    pub(super) fn text(self, text: impl Display) -> Self {
        self.optional(Some(text))
    }

    pub(super) fn optional(self, text: Option<impl Display>) -> Self {
        self.bind(text.map(without_nul), Type::TEXT)
    }

    pub(super) fn texts(self, texts: impl IntoIterator<Item: Display>) -> Self {
        self.bind(Vec::from_iter(texts.into_iter().map(without_nul)), Type::TEXT_ARRAY)
    }

    /// Two parameters: the bounds of the strings that start with `prefix`.
    pub(super) fn range(self, prefix: &str) -> Self {
        self.text(prefix).text(after_prefix(prefix))
    }

    pub(super) fn number(self, number: usize) -> Self {
        self.bind(sql_limit(number), Type::INT8)
    }

    pub(super) fn numbers(self, numbers: impl IntoIterator<Item = i64>) -> Self {
        self.bind(Vec::from_iter(numbers), Type::INT8_ARRAY)
    }

    pub(super) fn flag(self, flag: bool) -> Self {
        self.bind(flag, Type::BOOL)
    }

    pub(super) fn time(self, time: Option<Timestamp>) -> Self {
        self.bind(time, Type::TIMESTAMPTZ)
    }

    pub(super) fn floats(self, floats: Option<&[f32]>) -> Self {
        self.bind(floats.map(<[f32]>::to_vec), Type::FLOAT4_ARRAY)
    }

    /// As the text of a JSON array.
    pub(super) fn rows(self, rows: impl IntoIterator<Item = serde_json::Value>) -> Self {
        self.text(serde_json::Value::from_iter(rows))
    }

    fn bind(mut self, value: impl ToSql + Send + Sync + 'static, kind: Type) -> Self {
        self.values.push((Box::new(value), kind));
        self
    }

    pub(super) fn run<T>(
        &self,
        client: &mut Client,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let values = self.values.iter().map(|(value, kind)| (&**value as &dyn ToSql, kind.clone()));
        client.query_typed_raw(&self.sql, values)?.iterator().map(|row| read(&row?)).collect()
    }
}

/// PostgreSQL's text cannot hold a NUL. No stored text has one, so one that is looked for finds nothing.
fn without_nul(text: impl Display) -> String {
    text.to_string().replace('\0', "\u{FFFD}")
}
