-- Loads one JSON Lines export, or one month's file of a shared folder, whole or not at all:
--   psql -f warehouse/load.sql < export.jsonl
-- Rows are matched by id, so any order and any repetition give the same tables.
\set ON_ERROR_STOP on
\encoding UTF8
BEGIN;

CREATE TEMPORARY TABLE lines (number bigserial, line jsonb) ON COMMIT DROP;
-- JSON holds neither of these two characters, so each line is taken as it is.
\copy lines (line) FROM pstdin WITH (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02')

CREATE TEMPORARY TABLE incoming (tableName text, id text, sessionKey text, fields jsonb) ON COMMIT DROP;
CREATE TEMPORARY TABLE touched (tableName text, id text) ON COMMIT DROP;

-- An export adds rows and corrects earlier exports'. It may be of any selection, so it says nothing of other rows.
CREATE OR REPLACE PROCEDURE pg_temp.load_export(name text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    $load$
      INSERT INTO turnmeter.%1$I AS stored
      SELECT loaded.* FROM incoming, jsonb_populate_record(NULL::turnmeter.%1$I, fields) AS loaded
      WHERE tableName = %1$L
      ON CONFLICT ON CONSTRAINT %2$I DO UPDATE SET %3$s WHERE stored.exportedAt < excluded.exportedAt
    $load$,
    name, name || '_pkey',
    (SELECT string_agg(format('%I = excluded.%1$I', column_name), ', ')
     FROM information_schema.columns WHERE table_schema = 'turnmeter' AND table_name = name)
  );
END
$$;

-- A shared file says all about its machine's month: what it lacks was forgotten, or is no longer shared. So each row
-- that it holds or held is written anew, from the file with the most of its session, and leaves if no file holds it.
CREATE OR REPLACE PROCEDURE pg_temp.load_shared(name text, this_file text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    $load$
      UPDATE turnmeter.shared_rows AS other SET fields = to_jsonb(stored)
      FROM incoming JOIN turnmeter.%1$I AS stored ON stored.%2$I = incoming.id
      WHERE incoming.tableName = %1$L AND (other.tableName, other.id) = (%1$L, incoming.id)
        AND other.file <> %3$L AND other.fields IS NULL;

      INSERT INTO touched
      SELECT tableName, id FROM incoming WHERE tableName = %1$L
      UNION SELECT tableName, id FROM turnmeter.shared_rows WHERE tableName = %1$L AND file = %3$L;
      ANALYZE touched;

      DELETE FROM turnmeter.%1$I WHERE %2$I IN (SELECT id FROM touched WHERE tableName = %1$L);
      DELETE FROM turnmeter.shared_rows WHERE tableName = %1$L AND file = %3$L;

      INSERT INTO turnmeter.shared_rows
      SELECT own.tableName, own.id, %3$L, coalesce((session.fields ->> 'totaltokens')::bigint, 0),
             (SELECT own.fields FROM turnmeter.shared_rows WHERE (tableName, id) = (%1$L, own.id) LIMIT 1)
      FROM incoming AS own JOIN incoming AS session ON (session.tableName, session.id) = ('sessions', own.sessionKey)
      WHERE own.tableName = %1$L;

      INSERT INTO turnmeter.%1$I
      SELECT DISTINCT ON (held.id) loaded.*
      FROM touched JOIN turnmeter.shared_rows AS held USING (tableName, id) LEFT JOIN incoming USING (tableName, id),
           jsonb_populate_record(NULL::turnmeter.%1$I, coalesce(held.fields, incoming.fields)) AS loaded
      WHERE tableName = %1$L
      ORDER BY held.id, held.sessionTokens DESC, held.file;
    $load$,
    name, CASE name WHEN 'sessions' THEN 'key' ELSE 'id' END, this_file
  );
END
$$;

DO $$
DECLARE
  head jsonb := (SELECT line FROM lines ORDER BY number LIMIT 1);
  tail jsonb := (SELECT line FROM lines WHERE line IS NOT NULL ORDER BY number DESC LIMIT 1);
  tables text[] := '{calls, findings, sessions, tool_calls}';
  -- Null for an ordinary export.
  shared_file text := (head ->> 'machine') || '/' || (head ->> 'month');
  name text;
BEGIN
  IF head ->> 'format' IS DISTINCT FROM 'turnmeter' THEN
    RAISE 'This is not a Turnmeter export in JSON Lines.';
  ELSIF head ->> 'schemaVersion' IS DISTINCT FROM '1' THEN
    RAISE 'The export''s schema is version %, and this script loads 1.', head ->> 'schemaVersion';
  ELSIF tail ->> 'table' IS DISTINCT FROM 'end' OR (tail ->> 'lines')::bigint <> (SELECT count(line) - 1 FROM lines) THEN
    RAISE 'The export is cut short, or lines were added or removed.';
  ELSIF EXISTS (SELECT FROM lines WHERE line ->> 'table' = 'facts')
    AND NOT EXISTS (SELECT FROM lines WHERE line ->> 'table' = 'sessions') THEN
    RAISE 'This is the facts file of a CSV export. Export as JSON Lines.';
  ELSIF to_regclass('turnmeter.sessions') IS NULL
    OR shared_file IS NOT NULL AND to_regclass('turnmeter.shared_rows') IS NULL THEN
    RAISE 'There are no tables to load into. Run schema.sql first.';
  END IF;

  IF shared_file IS NOT NULL THEN
    LOCK turnmeter.shared_files IN EXCLUSIVE MODE;
    INSERT INTO turnmeter.shared_files AS known VALUES (shared_file, (head ->> 'number')::bigint)
    ON CONFLICT (file) DO UPDATE SET number = excluded.number WHERE known.number < excluded.number;
    -- It was loaded before, or is an older copy, which must neither remove rows nor bring any back.
    IF NOT FOUND THEN
      RETURN;
    END IF;
  END IF;

  INSERT INTO incoming
  SELECT line ->> 'table', coalesce(line ->> 'key', line ->> 'id'), coalesce(line ->> 'key', line ->> 'sessionKey'),
         (SELECT jsonb_object_agg(lower(key), value) FROM jsonb_each(line))
           || jsonb_build_object('exportedat', head -> 'exportedAt')
  FROM lines
  WHERE line ->> 'table' = ANY (tables);
  ANALYZE incoming;

  FOREACH name IN ARRAY tables LOOP
    IF shared_file IS NULL THEN
      CALL pg_temp.load_export(name);
    ELSE
      CALL pg_temp.load_shared(name, shared_file);
    END IF;
  END LOOP;
END
$$;

COMMIT;
