-- What a search of all projects reads in place of every row. Triggers derive it from `mem.memories`,
-- so it stays right whoever writes there.

-- A row for each vector, as pgvector cannot index an array of them.
CREATE TABLE mem.vectors (
  memory     bigint NOT NULL,
  private_to text COLLATE "C" NOT NULL,
  is_active  boolean NOT NULL,
  model      text COLLATE "C" NOT NULL,
  vector     halfvec NOT NULL
) WITH (toast_tuple_target = 8160);

-- The memories that have a term, some 320 to a row. Each takes six bytes of `list`: four for its
-- number, which is from `first` to `last`, then the term's count in it, and its length.
CREATE TABLE mem.postings (
  number     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  term       integer NOT NULL,
  private_to text COLLATE "C" NOT NULL,
  is_active  boolean NOT NULL,
  is_full    boolean NOT NULL,
  first      bigint NOT NULL,
  last       bigint NOT NULL,
  list       bytea NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON mem.postings (term, private_to, is_full);

-- The sums of these rows are the number of memories, and of their terms.
CREATE TABLE mem.totals (
  number     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  private_to text COLLATE "C" NOT NULL,
  is_active  boolean NOT NULL,
  memories   bigint NOT NULL,
  length     bigint NOT NULL
);

CREATE TYPE mem.entry AS (memory bigint, private_to text COLLATE "C", is_active boolean, terms bytea);

CREATE FUNCTION mem.length_of(terms bytea) RETURNS TABLE (length bigint) LANGUAGE sql IMMUTABLE BEGIN ATOMIC
  SELECT coalesce(sum(get_byte(terms, at)), 0) FROM generate_series(4, octet_length(terms), 5) AS at;
END;

CREATE FUNCTION mem.postings_of(entries mem.entry[])
RETURNS TABLE (term integer, private_to text, is_active boolean, memory bigint, posting bytea) LANGUAGE sql IMMUTABLE BEGIN ATOMIC
  SELECT get_byte(terms, at) << 24 | (get_byte(terms, at + 1) << 16) | (get_byte(terms, at + 2) << 8) | get_byte(terms, at + 3),
         private_to, is_active, memory, set_byte(blank, 4, get_byte(terms, at + 4))
  FROM (
    SELECT entry.*, int4send(memory::integer) || int2send(least(length, 255)::smallint) AS blank,
           generate_series(0, octet_length(terms) - 5, 5) AS at
    FROM unnest(entries) AS entry, mem.length_of(terms)
  ) AS unpacked;
END;

-- Here and in `mem.post`, a writer who finds a row locked adds another, and so waits for nobody.
CREATE FUNCTION mem.tally(entries mem.entry[], sign integer) RETURNS void LANGUAGE sql BEGIN ATOMIC
  WITH change AS MATERIALIZED (
    SELECT private_to, is_active, sign * count(*) AS memories, sign * sum(length) AS length, (
      SELECT number FROM mem.totals WHERE (private_to, is_active) = (entry.private_to, entry.is_active) LIMIT 1 FOR UPDATE SKIP LOCKED
    ) AS free
    FROM unnest(entries) AS entry, mem.length_of(terms) GROUP BY private_to, is_active
  ),
  added AS (
    UPDATE mem.totals SET memories = totals.memories + change.memories, length = totals.length + change.length
    FROM change WHERE number = free
  )
  INSERT INTO mem.totals (private_to, is_active, memories, length)
  SELECT private_to, is_active, memories, length FROM change WHERE free IS NULL;
END;

-- A session keeps its plans while the table grows, so they must not count on its being small.
CREATE FUNCTION mem.post(entries mem.entry[]) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  WITH piece AS MATERIALIZED (
    SELECT term, private_to, is_active, min(memory) AS first, max(memory) AS last, string_agg(posting, '') AS list,
      CASE WHEN count(*) < 320 THEN (
        SELECT number FROM mem.postings
        WHERE (term, private_to, is_active, is_full) = (given.term, given.private_to, given.is_active, false) LIMIT 1 FOR UPDATE SKIP LOCKED
      ) END AS free
    FROM (
      SELECT *, (row_number() OVER (PARTITION BY term, private_to, is_active ORDER BY memory) - 1) / 320 AS part FROM mem.postings_of(entries)
    ) AS given GROUP BY term, private_to, is_active, part
  ),
  appended AS (
    UPDATE mem.postings AS stored SET list = stored.list || piece.list, is_full = length(stored.list) + length(piece.list) >= 6 * 320,
      first = least(stored.first, piece.first), last = greatest(stored.last, piece.last)
    FROM piece WHERE number = free
  )
  INSERT INTO mem.postings (term, private_to, is_active, is_full, first, last, list)
  SELECT term, private_to, is_active, length(list) >= 6 * 320, first, last, list FROM piece WHERE free IS NULL;
  PERFORM mem.tally(entries, 1);
END $$;

CREATE FUNCTION mem.unpost(entries mem.entry[]) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  holder record;
BEGIN
  -- In one order, so that two writers do not wait for each other.
  FOR holder IN
    SELECT number, ARRAY(SELECT int4send(memory::integer) FROM unnest(memories) AS memory WHERE memory BETWEEN first AND last) AS gone
    FROM (
      SELECT term, private_to, is_active, array_agg(memory) AS memories, min(memory), max(memory) FROM mem.postings_of(entries) GROUP BY 1, 2, 3
    ) AS given, LATERAL (
      SELECT number, first, last FROM mem.postings
      WHERE (term, private_to, is_active) = (given.term, given.private_to, given.is_active) AND first <= max AND last >= min OFFSET 0
    ) AS stored ORDER BY number
  LOOP
    CONTINUE WHEN holder.gone = '{}';
    UPDATE mem.postings SET list = (
      SELECT coalesce(string_agg(substr(list, at, 6), ''), '') FROM generate_series(1, length(list), 6) AS at
      WHERE substr(list, at, 4) <> ALL (holder.gone)
    ) WHERE number = holder.number;
    DELETE FROM mem.postings WHERE number = holder.number AND list = '';
  END LOOP;
  PERFORM mem.tally(entries, -1);
END $$;

CREATE FUNCTION mem.repost() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  gone mem.entry[] := '{}';
  come mem.entry[] := '{}';
BEGIN
  IF TG_OP <> 'INSERT' THEN
    gone := ARRAY(SELECT (number, private_to, status = 'active', terms)::mem.entry FROM old_rows);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    come := ARRAY(SELECT (number, private_to, status = 'active', terms)::mem.entry FROM new_rows);
  END IF;
  IF gone = come THEN
    RETURN NULL;
  END IF;
  IF gone <> '{}' THEN
    PERFORM mem.unpost(ARRAY(SELECT entry::mem.entry FROM (SELECT * FROM unnest(gone) EXCEPT SELECT * FROM unnest(come)) AS entry));
  END IF;
  IF come <> '{}' THEN
    PERFORM mem.post(ARRAY(SELECT entry::mem.entry FROM (SELECT * FROM unnest(come) EXCEPT SELECT * FROM unnest(gone)) AS entry));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER postings_on_insert AFTER INSERT ON mem.memories REFERENCING NEW TABLE new_rows EXECUTE FUNCTION mem.repost();
CREATE TRIGGER postings_on_update AFTER UPDATE ON mem.memories REFERENCING OLD TABLE old_rows NEW TABLE new_rows EXECUTE FUNCTION mem.repost();
CREATE TRIGGER postings_on_delete AFTER DELETE ON mem.memories REFERENCING OLD TABLE old_rows EXECUTE FUNCTION mem.repost();

CREATE FUNCTION mem.copy_vectors() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off AS $$
BEGIN
  IF (new.private_to, new.status, new.vectors, new.vector_models) IS DISTINCT FROM (old.private_to, old.status, old.vectors, old.vector_models) THEN
    DELETE FROM mem.vectors WHERE memory = old.number;
    INSERT INTO mem.vectors SELECT new.number, new.private_to, new.status = 'active', * FROM unnest(new.vector_models, new.vectors);
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER copy_vectors AFTER INSERT OR UPDATE OR DELETE ON mem.memories FOR EACH ROW EXECUTE FUNCTION mem.copy_vectors();

INSERT INTO mem.vectors SELECT number, private_to, status = 'active', given.* FROM mem.memories, unnest(vector_models, vectors) AS given;
CREATE INDEX ON mem.vectors (memory);

DO $$
DECLARE
  name text;
BEGIN
  SET LOCAL work_mem = '128MB';
  PERFORM mem.post(ARRAY(
    SELECT (number, private_to, status = 'active', terms)::mem.entry FROM mem.memories WHERE number BETWEEN start AND start + 49999
  )) FROM generate_series(1, (SELECT max(number) FROM mem.memories), 50000) AS start;

  FOREACH name IN ARRAY '{vectors, postings, totals}'::text[] LOOP
    EXECUTE format('ALTER TABLE mem.%I ENABLE ROW LEVEL SECURITY', name);
    EXECUTE format($policy$CREATE POLICY own_or_shared ON mem.%I USING (private_to IN ('', current_user::text))$policy$, name);
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON mem.%I TO PUBLIC', name);
  END LOOP;
END $$;
-- A server's default privileges may withhold this.
GRANT EXECUTE ON FUNCTION mem.length_of, mem.postings_of, mem.tally, mem.post, mem.unpost TO PUBLIC;
