-- In every table, `private_to` is the one role that sees the row, or empty for the whole team, and
-- an empty `project_id` is the global scope.
CREATE EXTENSION IF NOT EXISTS vector;
CREATE SCHEMA IF NOT EXISTS mem;
CREATE TABLE mem.format (version integer NOT NULL);
INSERT INTO mem.format VALUES (0);

-- A memory's index entry is in its row, so that a search reads one page for each.
CREATE TABLE mem.memories (
  number        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id            text COLLATE "C" NOT NULL CHECK (id ~ '^[0-9A-Za-z_-]+$'),
  kind          text NOT NULL CHECK (kind IN ('preference', 'fact', 'decision', 'summary')),
  project_id    text COLLATE "C" NOT NULL,
  project       text,
  text          text NOT NULL,
  reason        text,
  topics        text[] NOT NULL,
  files         text[] NOT NULL,
  rejects       text[] NOT NULL,
  origin        text NOT NULL CHECK (origin IN ('direct', 'auto', 'agent', 'import', 'file')),
  status        text NOT NULL CHECK (status IN ('active', 'superseded', 'archived')),
  pinned        boolean NOT NULL,
  created_at    timestamptz NOT NULL,
  updated_at    timestamptz NOT NULL,
  trust         text NOT NULL CHECK (trust IN ('confirmed', 'likely', 'doubtful')),
  confidence    double precision NOT NULL,
  repeats       bigint NOT NULL,
  replaces      text[] NOT NULL,
  overrides     text[] NOT NULL,
  author        text,
  session_id    text,
  branch        text,
  revision      text NOT NULL,
  parents       text[] NOT NULL,
  tokens        bigint NOT NULL,
  -- The entry. Each vector is from the model at the same place in `vector_models`.
  entry_version bigint NOT NULL,
  digest        text NOT NULL,
  terms         bytea NOT NULL,
  vectors       halfvec[] NOT NULL,
  vector_models text[] NOT NULL,
  -- The trigger sets these, whatever a client sends.
  models        text COLLATE "C" NOT NULL,
  private_to    text COLLATE "C" NOT NULL,
  writer        text COLLATE "C" NOT NULL,
  accepted_by   text[] COLLATE "C" NOT NULL,
  UNIQUE (private_to, id)
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON mem.memories (project_id, private_to, created_at);
CREATE INDEX ON mem.memories (private_to, models);
CREATE INDEX ON mem.memories (private_to, entry_version);
CREATE INDEX ON mem.memories (writer, project_id, private_to);
-- Erasing reads a person's summaries in every project.
CREATE INDEX ON mem.memories (private_to) WHERE kind = 'summary';

-- `origin` and `trust` are those of the writer, who gave the memory its words. Anyone else can
-- only accept those words for themselves, and that lapses when they change.
CREATE FUNCTION mem.attribute() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_own boolean := new.project_id = '' OR new.kind = 'summary' OR new.trust = 'doubtful' OR new.origin = 'file';
BEGIN
  -- Two people can derive one id, and the team may have the other's memory already.
  IF old.private_to <> '' AND NOT is_own THEN
    is_own := EXISTS (SELECT FROM mem.memories WHERE private_to = '' AND id = new.id);
  END IF;
  new.private_to := CASE WHEN is_own THEN current_user ELSE '' END;
  new.models := array_to_string(ARRAY(SELECT DISTINCT unnest(new.vector_models) ORDER BY 1), E'\n');

  IF (new.text, new.reason, new.files, new.private_to) IS DISTINCT FROM (old.text, old.reason, old.files, old.private_to)
     OR NOT new.rejects <@ old.rejects THEN
    IF old.writer <> current_user AND new.trust = 'confirmed' THEN
      new.author := NULL;
    END IF;
    new.writer := current_user;
    new.accepted_by := '{}';
  ELSE
    new.writer := old.writer;
    new.accepted_by := array_remove(old.accepted_by, current_user::text);
    IF old.writer <> current_user THEN
      IF new.trust = 'confirmed' THEN
        new.accepted_by := new.accepted_by || current_user::text;
      END IF;
      new.origin := old.origin;
      new.trust := old.trust;
      new.author := old.author;
      new.tokens := old.tokens;
    END IF;
  END IF;
  RETURN new;
END $$;
CREATE TRIGGER attribute BEFORE INSERT OR UPDATE ON mem.memories FOR EACH ROW EXECUTE FUNCTION mem.attribute();

-- The memories as the current role has them. Its own hides the team's of the same id.
CREATE VIEW mem.visible WITH (security_invoker) AS
SELECT number, id, kind, project_id, project, text, reason, topics, files, rejects, origin, status, pinned, created_at, updated_at,
       CASE WHEN writer = current_user THEN trust WHEN current_user::text = ANY (accepted_by) THEN 'confirmed' ELSE 'likely' END AS trust,
       CASE WHEN writer = current_user THEN author ELSE writer END AS author,
       -- The writer's count lacks the label ", by WRITER, unconfirmed". No name has more tokens than bytes.
       CASE WHEN writer = current_user THEN tokens ELSE tokens + octet_length(writer) + 6 END AS tokens,
       confidence, repeats, replaces, overrides, session_id, branch, revision, parents,
       entry_version, terms, vectors, vector_models, models, private_to
FROM mem.memories AS memory
-- Under OR, this is a probe or a hash. As a join it may compare each row with all of the role's own.
WHERE private_to IN ('', current_user::text) AND (private_to <> '' OR NOT EXISTS (
  SELECT FROM mem.memories AS own WHERE own.private_to = current_user::text AND own.id = memory.id
));

CREATE TABLE mem.keys (
  memory     bigint NOT NULL REFERENCES mem.memories ON DELETE CASCADE,
  rank       bigint NOT NULL,
  project_id text COLLATE "C" NOT NULL,
  private_to text COLLATE "C" NOT NULL,
  key        text COLLATE "C" NOT NULL
);
CREATE INDEX ON mem.keys (memory);
CREATE INDEX ON mem.keys (project_id, private_to, key, rank);
CREATE INDEX ON mem.keys (key, private_to);

CREATE TABLE mem.history (
  number     bigint GENERATED ALWAYS AS IDENTITY,
  memory     bigint REFERENCES mem.memories ON DELETE CASCADE,
  private_to text COLLATE "C" NOT NULL,
  past       json NOT NULL,
  PRIMARY KEY (memory, number)
);

CREATE TABLE mem.tombstones (
  mark       text COLLATE "C",
  project_id text COLLATE "C",
  private_to text COLLATE "C",
  erased_at  timestamptz NOT NULL,
  PRIMARY KEY (mark, project_id, private_to),
  CHECK (private_to <> '' OR project_id <> '' OR mark LIKE 'id:%')
);

CREATE TABLE mem.flags (
  private_to text COLLATE "C" DEFAULT current_user CHECK (private_to <> ''),
  problem    text,
  ids        text[],
  verdict    text,
  PRIMARY KEY (private_to, problem, ids)
);

CREATE TABLE mem.aliases (
  project_id text COLLATE "C",
  alias      text COLLATE "C",
  private_to text COLLATE "C" CHECK ((private_to = '') = (alias ~ '^(id|remote|root):')),
  name       text NOT NULL,
  PRIMARY KEY (project_id, alias, private_to)
);
CREATE INDEX ON mem.aliases (alias);

-- When a project is merged into another, everyone's folders follow, though the merger cannot see them.
CREATE FUNCTION mem.follow_merge() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  WITH moved AS (DELETE FROM mem.aliases WHERE project_id = substr(new.alias, 4) RETURNING alias, private_to)
  INSERT INTO mem.aliases SELECT new.project_id, alias, private_to, new.name FROM moved ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION mem.follow_merge FROM PUBLIC;
CREATE TRIGGER follow_merge AFTER INSERT ON mem.aliases FOR EACH ROW
  WHEN (new.alias LIKE 'id:%' AND new.alias <> 'id:' || new.project_id) EXECUTE FUNCTION mem.follow_merge();

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY '{memories, keys, history, tombstones, flags, aliases}'::text[] LOOP
    EXECUTE format('ALTER TABLE mem.%I ENABLE ROW LEVEL SECURITY', name);
    EXECUTE format($policy$CREATE POLICY own_or_shared ON mem.%I USING (private_to IN ('', current_user::text))$policy$, name);
    -- These take effect only for a role that is granted USAGE on the schema.
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON mem.%I TO PUBLIC', name);
  END LOOP;
END $$;
CREATE POLICY of_a_visible_memory ON mem.history AS RESTRICTIVE
  USING (EXISTS (SELECT FROM mem.memories WHERE memories.number = history.memory));
GRANT SELECT ON mem.format, mem.visible TO PUBLIC;
