-- "when" is a keyword of SQL, so that column is always written in quotes.
ALTER TABLE mem.memories
  ADD "when"     text[] NOT NULL DEFAULT '{}',
  ADD forbids    text[] NOT NULL DEFAULT '{}',
  ADD source     text,
  ADD turn       bigint,
  ADD expires_at timestamptz;

-- A quote is its role's alone, also where the memory is the team's. `text` is what it backs.
CREATE TABLE mem.quotes (
  memory     bigint REFERENCES mem.memories ON DELETE CASCADE,
  private_to text COLLATE "C" DEFAULT current_user,
  text       text NOT NULL,
  quote      text NOT NULL,
  PRIMARY KEY (memory, private_to)
);
ALTER TABLE mem.quotes ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON mem.quotes USING (private_to = current_user::text);
GRANT SELECT, INSERT, UPDATE, DELETE ON mem.quotes TO PUBLIC;

-- Forbidding another call counts as rewording. `confidence` is the writer's too, as it says whether
-- their quote backs the memory.
CREATE OR REPLACE FUNCTION mem.attribute() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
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
     OR NOT new.rejects <@ old.rejects OR NOT new.forbids <@ old.forbids THEN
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
      new.confidence := old.confidence;
      new.author := old.author;
      new.tokens := old.tokens;
    END IF;
  END IF;
  RETURN new;
END $$;

CREATE OR REPLACE VIEW mem.visible WITH (security_invoker) AS
SELECT number, id, kind, project_id, project, text, reason, topics, files, rejects, origin, status, pinned, created_at, updated_at,
       CASE WHEN writer = current_user THEN trust WHEN current_user::text = ANY (accepted_by) THEN 'confirmed' ELSE 'likely' END AS trust,
       CASE WHEN writer = current_user THEN author ELSE writer END AS author,
       -- The writer's count lacks the label ", by WRITER, unconfirmed". No name has more tokens than bytes.
       CASE WHEN writer = current_user THEN tokens ELSE tokens + octet_length(writer) + 6 END AS tokens,
       confidence, repeats, replaces, overrides, session_id, branch, revision, parents,
       entry_version, terms, vectors, vector_models, models, private_to,
       "when", forbids, source, turn, expires_at, (
         SELECT quote FROM mem.quotes
         WHERE quotes.memory = number AND quotes.private_to = current_user::text AND writer = current_user AND quotes.text = memory.text
       ) AS quote
FROM mem.memories AS memory
-- Under OR, this is a probe or a hash. As a join it may compare each row with all of the role's own.
WHERE private_to IN ('', current_user::text) AND (private_to <> '' OR NOT EXISTS (
  SELECT FROM mem.memories AS own WHERE own.private_to = current_user::text AND own.id = memory.id
));
