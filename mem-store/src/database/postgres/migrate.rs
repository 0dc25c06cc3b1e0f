//! The schema's format version and its migrations.

use postgres::{Client, GenericClient, IsolationLevel};

use super::{Result, ServerError};

/// Migrations only append. The format version is their number.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    concat!(include_str!("migrations/2.sql"), include_str!("migrations/2-search.sql")),
];

/// Creates the schema if there is none, and returns its format. One that exists is left as it is,
/// since an older mem may be using it.
pub(super) fn prepare(client: &mut Client) -> Result<usize> {
    match version(client)? {
        0 => migrate(client, |found| found == 0),
        found => Ok(found),
    }
}

pub(super) fn upgrade(client: &mut Client) -> Result<usize> {
    migrate(client, |_| true)
}

/// Brings the schema up to date in one transaction, if `is_due` for its format, and returns the
/// format that it then has. Of several clients, one does and the others wait.
fn migrate(client: &mut Client, is_due: fn(usize) -> bool) -> Result<usize> {
    let mut transaction =
        client.build_transaction().isolation_level(IsolationLevel::ReadCommitted).start()?;
    transaction.batch_execute(
        "SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(hashtextextended('mem format', 0))",
    )?;
    let found = version(&mut transaction)?;
    if !is_due(found) {
        return Ok(found);
    }
    // The migrations name pgvector's type without its schema.
    transaction.batch_execute(
        "SELECT set_config('search_path', extnamespace::regnamespace::text, true) FROM pg_extension WHERE extname = 'vector'",
    )?;
    for (at, sql) in MIGRATIONS.iter().enumerate().skip(found) {
        let recorded = format!("{sql}; UPDATE mem.format SET version = {}", at + 1);
        let failure = if found == 0 { ServerError::SetUp } else { ServerError::Upgrade };
        transaction.batch_execute(&recorded).map_err(failure)?;
    }
    transaction.commit()?;
    Ok(MIGRATIONS.len())
}

/// The quoted name of pgvector's schema, which need not be on the role's search path.
pub(super) fn pgvector(client: &mut Client) -> Result<String> {
    let sql = "SELECT extnamespace::regnamespace::text, has_schema_privilege(extnamespace, 'USAGE')
               FROM pg_extension WHERE extname = 'vector'";
    let row = client.query_typed_one(sql, &[])?;
    let schema = row.try_get(0)?;
    if row.try_get(1)? { Ok(schema) } else { Err(ServerError::Pgvector { schema }) }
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
            Err(ServerError::NewerFormat { found, supported: MIGRATIONS.len() })
        }
        found => Ok(found),
    }
}
