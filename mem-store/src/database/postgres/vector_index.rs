//! The nearest vectors in all projects, and the IVFFlat index that finds them in a large store.
//!
//! HNSW would need no training, but it takes many times as long to build and to write to.

use mem_core::Embedding;
use postgres::Client;

use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result, ServerError};

/// Fewer vectors than this are read quickly enough, and exactly.
const WORTH_INDEXING: i64 = 20_000;
/// Training takes memory by the square of this.
const MOST_LISTS: i64 = 1_024;
/// IVFFlat takes no wider vector.
const MOST_DIMENSIONS: i32 = 4_000;

/// The numbers of the memories that have the `count` nearest vectors, with their cosines, nearest first.
pub(super) fn nearest(
    db: &Connection,
    model: &str,
    vector: &Embedding,
    with_retired: bool,
    count: usize,
) -> Result<Vec<(usize, f32)>> {
    let (pgvector, width) = (db.pgvector(), vector.values().len());
    let sql = format!(
        "SELECT memory, vector::{pgvector}.halfvec({width}) OPERATOR({pgvector}.<#>) $2::{pgvector}.halfvec
         FROM mem.vectors WHERE model = $1 AND {IS_VISIBLE} AND ($3 OR is_active) ORDER BY 2 LIMIT $4"
    );
    let statement = Sql::new(sql).text(model).floats(Some(vector.values()));
    db.query(statement.flag(with_retired).number(count), |row| {
        Ok((row.try_get::<_, i64>(0)? as usize, -row.try_get::<_, f64>(1)? as f32))
    })
}

/// Indexes the vectors of each model that has enough, and again once there are four times as many.
/// Others go on reading and writing meanwhile.
pub(super) fn build(client: &mut Client, pgvector: &str) -> Result<()> {
    client.batch_execute("SET statement_timeout = 0")?;
    let sql = format!(
        "SELECT quote_literal(model), 'nearest_' || md5(model), count(*), max({pgvector}.vector_dims(vector))
         FROM mem.vectors GROUP BY model"
    );
    for row in client.query_typed(&sql, &[])? {
        let (model, prefix): (&str, &str) = (row.try_get(0)?, row.try_get(1)?);
        let (vectors, width): (i64, i32) = (row.try_get(2)?, row.try_get(3)?);
        if vectors < WORTH_INDEXING || width > MOST_DIMENSIONS {
            continue;
        }
        let lists = MOST_LISTS.min(2 << vectors.isqrt().ilog2());
        let name = format!("{prefix}_{lists}");
        // Training holds 50 samples for each list, and each one's distance from every list.
        let megabytes = 64 + ((50 * lists * (4 * lists + 3 * i64::from(width))) >> 20);
        // An interrupted build leaves an index that is not valid.
        drop_indexes(client, prefix, "NOT indisvalid")?;
        client.batch_execute(&format!("SET maintenance_work_mem = '{megabytes}MB'"))?;
        let create = format!(
            "CREATE INDEX CONCURRENTLY IF NOT EXISTS {name} ON mem.vectors
             USING ivfflat ((vector::{pgvector}.halfvec({width})) {pgvector}.halfvec_ip_ops)
             WITH (lists = {lists}) WHERE model = {model}"
        );
        client.batch_execute(&create).map_err(ServerError::Upgrade)?;
        drop_indexes(client, prefix, &format!("relname <> '{name}'"))?;
    }
    Ok(client.batch_execute("ANALYZE mem.vectors, mem.postings")?)
}

fn drop_indexes(client: &mut Client, prefix: &str, condition: &str) -> Result<()> {
    let sql = format!(
        "SELECT format('DROP INDEX CONCURRENTLY mem.%I', relname) FROM pg_index JOIN pg_class ON oid = indexrelid
         WHERE indrelid = 'mem.vectors'::regclass AND starts_with(relname, '{prefix}') AND {condition}"
    );
    for row in client.query_typed(&sql, &[])? {
        client.batch_execute(row.try_get(0)?).map_err(ServerError::Upgrade)?;
    }
    Ok(())
}
