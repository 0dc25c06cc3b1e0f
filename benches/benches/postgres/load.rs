//! The benchmark's database, which is made once and kept. It is filled in format 1, as an older mem would.

use anyhow::{Context, Result};
use fastrand::Rng;
use mem_core::{Embedder, Engine, ImportOptions};
use postgres::{Client, NoTls};

use crate::entries::Entries;
use crate::{PROJECTS, context, corpus, store};

const NAME: &str = "mem_bench";
const FORMAT_1: &str = include_str!("../../../mem-store/src/database/postgres/migrations/1.sql");
pub(crate) const MEMORIES: usize = 1_000_000;
/// This many pass through the engine, and lend the others their kinds, topics and keys.
const SEEDS: usize = 200;
const BATCH: usize = 2_000;

/// Neighbouring rows go to different projects, as when all are written over the same months.
const INSERT: &str = "
    WITH seeds AS MATERIALIZED (
      SELECT *, row_number() OVER (ORDER BY number) - 1 AS seed FROM mem.memories WHERE project_id = 'seeds'
    ),
    given AS MATERIALIZED (
      SELECT 'm' || $1 + at AS new_id, 'project-' || ($1 + at) % $2 AS new_project, ($1 + at) / $2 % (SELECT count(*) FROM seeds) AS seed,
        to_timestamp(1750000000 + 30 * ($1 + at)) AS time, new_text, new_terms,
        l2_normalize(($6::real[])[(at - 1) * $7 + 1 : at * $7]::vector)::halfvec AS vector
      FROM unnest($3::text[], $4::bytea[]) WITH ORDINALITY AS given (new_text, new_terms, at)
    ),
    copies AS (
      INSERT INTO mem.memories (
        id, project_id, project, text, created_at, updated_at, terms, vectors, vector_models, models, kind, topics, files, rejects, origin,
        status, pinned, trust, confidence, repeats, replaces, overrides, revision, parents, tokens, entry_version, digest, private_to, writer, accepted_by)
      SELECT new_id, new_project, new_project, new_text, time, time, new_terms, ARRAY[vector], ARRAY[$5::text], $5, kind, topics, files, rejects, origin,
        status, pinned, trust, confidence, repeats, replaces, overrides, revision, parents, tokens, entry_version, digest, '', writer, accepted_by
      FROM given JOIN seeds USING (seed) RETURNING number, id
    ),
    keys AS MATERIALIZED (SELECT seed, rank, key FROM seeds JOIN mem.keys ON memory = number AND keys.project_id = 'seeds')
    INSERT INTO mem.keys SELECT number, rank, new_project, '', key FROM copies JOIN given ON new_id = id JOIN keys USING (seed)";

/// The URLs of the loaded database's owner, and of an ordinary member.
pub(crate) fn database(server: &str, model: &dyn Embedder) -> Result<(String, String)> {
    let (login, address) = server.split_once('@').context("the URL has no role")?;
    let password = login.rsplit_once(':').context("the URL has no password")?.1;
    let owner = format!("{server}/{NAME}");
    let mut cluster = Client::connect(&format!("{server}/postgres"), NoTls)?;
    if cluster.execute("SELECT FROM pg_database WHERE datname = $1", &[&NAME])? == 0 {
        cluster.batch_execute(&format!("CREATE DATABASE {NAME}"))?;
        let schema = format!("{FORMAT_1}; UPDATE mem.format SET version = 1");
        Client::connect(&owner, NoTls)?.batch_execute(&schema)?;
    }
    // The role is made last, so a load that was interrupted goes on.
    if cluster.execute("SELECT FROM pg_roles WHERE rolname = $1", &[&NAME])? == 0 {
        fill(&owner, model)?;
        Client::connect(&owner, NoTls)?.batch_execute(&format!(
            "CREATE ROLE {NAME} LOGIN PASSWORD '{password}'; GRANT USAGE ON SCHEMA mem TO {NAME}"
        ))?;
    }
    Ok((owner, format!("postgres://{NAME}:{password}@{address}/{NAME}")))
}

fn fill(url: &str, model: &dyn Embedder) -> Result<()> {
    let seeds = (0..SEEDS).map(corpus::memory).collect();
    Engine::new(store(url)?).import(&context("seeds"), seeds, ImportOptions::default(), |_| {})?;
    let mut admin = Client::connect(url, NoTls)?;
    // The rows are made to be right, so the triggers and the foreign keys are left out.
    admin.batch_execute(
        "SET synchronous_commit = off; SET jit = off; SET work_mem = '64MB'; SET session_replication_role = replica; ANALYZE",
    )?;
    let done = "SELECT count(*) FROM mem.memories WHERE project_id <> 'seeds'";
    let done = admin.query_one(done, &[])?.get::<_, i64>(0) as usize;
    let mut entries = Entries::fit(model)?;
    let (name, width) = (model.profile().name(), model.profile().dimension() as i64);
    for first in (done..MEMORIES).step_by(BATCH) {
        let (mut texts, mut terms, mut vectors) = (Vec::new(), Vec::new(), Vec::new());
        let mut rng = Rng::with_seed(!(first as u64));
        for phrases in (first..first + BATCH).map(corpus::phrases) {
            let text = phrases.concat();
            vectors.extend(entries.vector(&phrases, &mut rng));
            terms.push(entries.terms(&text));
            texts.push(text);
        }
        let (first, projects) = (first as i64, PROJECTS as i64);
        admin.execute(INSERT, &[&first, &projects, &texts, &terms, &name, &vectors, &width])?;
    }
    admin.batch_execute(
        "RESET session_replication_role; DELETE FROM mem.memories WHERE project_id = 'seeds'",
    )?;
    Ok(admin.batch_execute("VACUUM ANALYZE")?)
}
