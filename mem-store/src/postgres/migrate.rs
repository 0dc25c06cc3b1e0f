//! The schema's format version and its migrations.

use postgres::{Client, GenericClient, IsolationLevel};

use super::{Failure, Result};

/// Migrations only append. The format version is their number.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];

/// Brings the schema up to date in one transaction. Of several clients, one does and the others wait.
pub(super) fn to_latest(client: &mut Client) -> Result<()> {
    if version(client)? == MIGRATIONS.len() {
        return Ok(());
    }
    let mut transaction =
        client.build_transaction().isolation_level(IsolationLevel::ReadCommitted).start()?;
    transaction.batch_execute(
        "SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(hashtextextended('mem format', 0))",
    )?;
    for (at, sql) in MIGRATIONS.iter().enumerate().skip(version(&mut transaction)?) {
        let recorded = format!("{sql}; UPDATE mem.format SET version = {}", at + 1);
        transaction.batch_execute(&recorded).map_err(Failure::SetUp)?;
    }
    Ok(transaction.commit()?)
}

fn version(client: &mut impl GenericClient) -> Result<usize> {
    // A lookup by name would answer from a cache that waiting for the lock does not renew.
    let table = "SELECT FROM pg_tables WHERE schemaname = 'mem' AND tablename = 'format'";
    if client.query_typed(table, &[])?.is_empty() {
        return Ok(0);
    }
    let found: i32 = client.query_typed_one("SELECT version FROM mem.format", &[])?.try_get(0)?;
    match found.unsigned_abs() as usize {
        found if found > MIGRATIONS.len() => {
            Err(Failure::NewerFormat { found, supported: MIGRATIONS.len() })
        }
        found => Ok(found),
    }
}
