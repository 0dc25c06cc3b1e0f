//! The benchmark's database, which is made once and kept.

use anyhow::{Context, Result};
use mem_core::ImportOptions;
use postgres::{Client, NoTls};

use crate::{PROJECTS, context, corpus, open};

const NAME: &str = "mem_bench";
/// This many pass through the engine, and the server copies them.
const SEEDS: usize = 2_000;
const COPIES: usize = 500;
const GLOBAL: usize = 100;

/// Neighbouring rows go to different projects, as when all are written over the same months.
const COPY: &str = "
    WITH seeds AS MATERIALIZED (
      SELECT *, id || '-' || $1::bigint AS new_id, 'project-' || (number + $1) % $2 AS new_project
      FROM mem.memories WHERE project_id = 'seeds'
    ),
    copies AS (
      INSERT INTO mem.memories (
        id, project_id, project, kind, text, reason, topics, files, rejects, origin, status, pinned, created_at, updated_at, trust,
        confidence, repeats, replaces, overrides, revision, parents, tokens, entry_version, digest, terms, vectors, vector_models)
      SELECT new_id, new_project, new_project, kind, text, reason, topics, files, rejects, origin, status, pinned, created_at, updated_at, trust,
        confidence, repeats, replaces, overrides, revision, parents, tokens, entry_version, digest, terms, vectors, vector_models
      FROM seeds RETURNING number, id
    )
    INSERT INTO mem.keys SELECT copies.number, rank, new_project, '', key
    FROM copies JOIN seeds ON new_id = copies.id JOIN mem.keys ON memory = seeds.number AND keys.project_id = 'seeds'";

/// The URL of an ordinary member of the loaded database.
pub(crate) fn database(server: &str) -> Result<String> {
    let (login, address) = server.split_once('@').context("the URL has no role")?;
    let password = login.rsplit_once(':').context("the URL has no password")?.1;
    let member = format!("postgres://{NAME}:{password}@{address}/{NAME}");
    let mut cluster = Client::connect(&format!("{server}/postgres"), NoTls)?;
    if cluster.execute("SELECT FROM pg_database WHERE datname = $1", &[&NAME])? == 0 {
        cluster.batch_execute(&format!("CREATE DATABASE {NAME}"))?;
    }
    // The role is made last, so a load that was interrupted goes on.
    if cluster.execute("SELECT FROM pg_roles WHERE rolname = $1", &[&NAME])? == 0 {
        fill(&format!("{server}/{NAME}"), password)?;
    }
    let global = (SEEDS..SEEDS + GLOBAL).map(corpus::memory).map(|mut record| {
        record.scope = Some("global".to_owned());
        record
    });
    open(&member)?.import(&context("seeds"), global.collect(), ImportOptions::default(), |_| {})?;
    Ok(member)
}

fn fill(url: &str, password: &str) -> Result<()> {
    let seeds = (0..SEEDS).map(corpus::memory).collect();
    open(url)?.import(&context("seeds"), seeds, ImportOptions::default(), |_| {})?;
    let mut admin = Client::connect(url, NoTls)?;
    admin.batch_execute("SET synchronous_commit = off; SET jit = off; ANALYZE")?;
    let copied = "SELECT count(*) FROM mem.memories WHERE project_id <> 'seeds'";
    let copied = admin.query_one(copied, &[])?.get::<_, i64>(0) as usize;
    for copy in copied / SEEDS..COPIES {
        admin.execute(COPY, &[&(copy as i64), &(PROJECTS as i64)])?;
    }
    admin.batch_execute("DELETE FROM mem.memories WHERE project_id = 'seeds'")?;
    admin.batch_execute("VACUUM ANALYZE")?;
    let totals =
        "SELECT format('%s memories in %s projects take %s.', count(*), count(DISTINCT project_id),
                  pg_size_pretty(pg_database_size(current_database()))) FROM mem.memories";
    println!("{}", admin.query_one(totals, &[])?.get::<_, &str>(0));
    Ok(admin.batch_execute(&format!(
        "CREATE ROLE {NAME} LOGIN PASSWORD '{password}'; GRANT USAGE ON SCHEMA mem TO {NAME}"
    ))?)
}
