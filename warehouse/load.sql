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

-- A shared file says all about its machine's month: what it lacks was forgotten, or is no longer shared. Other files can
-- hold the same sessions, or forks that repeat their calls. So this takes all such sessions out of the tables, and
-- leaves in `held` every file's version of their rows.
CREATE OR REPLACE PROCEDURE pg_temp.take_out(tables text[], this_file text) LANGUAGE plpgsql AS $$
DECLARE
  name text;
BEGIN
  CREATE TEMPORARY TABLE held ON COMMIT DROP AS
  WITH RECURSIVE related AS (
    SELECT sessionKey FROM incoming
    UNION SELECT sessionKey FROM turnmeter.shared_rows WHERE file = this_file
    UNION SELECT other.sessionKey FROM incoming JOIN turnmeter.shared_rows AS other USING (tableName, id)
          WHERE tableName = 'calls'
    UNION SELECT other.sessionKey
          FROM related JOIN turnmeter.shared_rows USING (sessionKey) JOIN turnmeter.shared_rows AS other USING (tableName, id)
          WHERE tableName = 'calls'
  ), taken AS (
    DELETE FROM turnmeter.shared_rows WHERE sessionKey IN (SELECT sessionKey FROM related) RETURNING *
  )
  SELECT tableName, id, file, sessionKey, fields, file = this_file AS isOld FROM taken
  UNION ALL SELECT tableName, id, this_file, sessionKey, fields, false FROM incoming;
  ANALYZE held;

  FOREACH name IN ARRAY tables LOOP
    EXECUTE format(
      $take$
        UPDATE held SET fields = to_jsonb(stored) FROM turnmeter.%1$I AS stored
        WHERE tableName = %1$L AND held.id = stored.%2$I AND fields IS NULL AND NOT isOld;
        DELETE FROM turnmeter.%1$I WHERE %2$I IN (SELECT id FROM held WHERE tableName = %1$L);
      $take$,
      name, CASE name WHEN 'sessions' THEN 'key' ELSE 'id' END
    );
  END LOOP;
  DELETE FROM held WHERE isOld OR fields IS NULL;
END
$$;

-- For each call in `held`, the session that made it and that session's fullest file with it. Of sessions that share
-- calls, the original is the one that has nothing else, or whose own part starts first.
CREATE OR REPLACE PROCEDURE pg_temp.find_originals() LANGUAGE plpgsql AS $$
BEGIN
  CREATE TEMPORARY TABLE copies ON COMMIT DROP AS
  SELECT sessionKey, file,
         row_number() OVER (
           PARTITION BY sessionKey ORDER BY (fields ->> 'totaltokens')::bigint DESC NULLS LAST, file DESC
         ) AS place
  FROM held WHERE tableName = 'sessions';
  ANALYZE copies;

  CREATE TEMPORARY TABLE originals ON COMMIT DROP AS
  WITH fullest AS (
    SELECT DISTINCT ON (id, sessionKey) id, sessionKey, file,
           CASE WHEN fields ->> 'thread' IS NULL AND fields ->> 'calls' = '1' THEN (fields ->> 'time')::timestamptz END AS time
    FROM held JOIN copies USING (sessionKey, file) WHERE tableName = 'calls'
    ORDER BY id, sessionKey, place
  ), counted AS (
    SELECT *, count(*) OVER (PARTITION BY id) AS holders FROM fullest
  ), timed AS (
    SELECT *,
           min(time) OVER (PARTITION BY sessionKey ORDER BY holders RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS partsAt,
           min(time) FILTER (WHERE holders = 1) OVER (PARTITION BY sessionKey) AS aloneAt
    FROM counted
  )
  SELECT DISTINCT ON (id) id, sessionKey, file FROM timed
  ORDER BY id, partsAt NULLS FIRST, aloneAt NULLS FIRST, sessionKey;
  ANALYZE originals;
END
$$;

-- Whatever belongs to a call is taken from where that call is. Any other row comes from its session's fullest file.
CREATE OR REPLACE PROCEDURE pg_temp.put_back(name text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    $put$
      INSERT INTO turnmeter.%1$I
      SELECT loaded.*
      FROM held JOIN copies USING (sessionKey, file) LEFT JOIN originals ON originals.id = fields ->> %2$L,
           jsonb_populate_record(NULL::turnmeter.%1$I, fields) AS loaded
      WHERE tableName = %1$L AND coalesce((originals.sessionKey, originals.file) = (held.sessionKey, held.file), place = 1)
      ORDER BY place
      ON CONFLICT DO NOTHING
    $put$,
    name, CASE name WHEN 'calls' THEN 'id' WHEN 'tool_calls' THEN 'callid' ELSE 'atcallid' END
  );
END
$$;

-- The sums of each session that has a repeated call are made anew, from only the calls that are its own.
CREATE OR REPLACE PROCEDURE pg_temp.recount() LANGUAGE plpgsql AS $$
BEGIN
  CREATE TEMPORARY TABLE overlapping ON COMMIT DROP AS
  SELECT DISTINCT sessionKey
  FROM (SELECT sessionKey, count(*) OVER (PARTITION BY tableName, id) AS times FROM held) AS counted
  WHERE times > 1;
  ANALYZE overlapping;

  -- A fork that has no call of its own is no session.
  DELETE FROM turnmeter.sessions
  WHERE key IN (SELECT sessionKey FROM held WHERE tableName = 'calls' EXCEPT SELECT sessionKey FROM originals);

  UPDATE turnmeter.sessions
  SET (userMessages, assistantMessages, toolCalls, errors, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens,
       reasoningTokens, totalTokens, costUsd, unpricedCalls, partialCalls, editTurns, oneShotTurns, oneShotRate, wasteUsd) = (
    SELECT sum(prompts), sum(calls), sum(toolUses), sum(toolErrors), sum(inputTokens), sum(outputTokens),
           sum(cacheReadTokens), sum(cacheWriteTokens), sum(reasoningTokens), sum(totalTokens), sum(costUsd),
           sum(unpricedCalls), sum(partialCalls), sum(editTurnsBegun), sum(oneShotTurnsBegun),
           sum(oneShotTurnsBegun) / nullif(sum(editTurnsBegun), 0),
           coalesce((SELECT sum(wasteUsd) FROM turnmeter.findings WHERE sessionKey = key AND atCallId IS NOT NULL), 0 * sum(costUsd))
    FROM turnmeter.calls WHERE sessionKey = key
  )
  WHERE key IN (SELECT sessionKey FROM overlapping INTERSECT SELECT sessionKey FROM originals);
END
$$;

CREATE OR REPLACE PROCEDURE pg_temp.load_shared(tables text[], this_file text) LANGUAGE plpgsql AS $$
DECLARE
  name text;
BEGIN
  CALL pg_temp.take_out(tables, this_file);
  CALL pg_temp.find_originals();
  FOREACH name IN ARRAY tables LOOP
    CALL pg_temp.put_back(name);
  END LOOP;
  CALL pg_temp.recount();
  INSERT INTO turnmeter.shared_rows
  SELECT tableName, id, file, sessionKey, CASE WHEN overlapping.sessionKey IS NOT NULL THEN fields END
  FROM held LEFT JOIN overlapping USING (sessionKey);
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

  IF shared_file IS NOT NULL THEN
    CALL pg_temp.load_shared(tables, shared_file);
  ELSE
    FOREACH name IN ARRAY tables LOOP
      CALL pg_temp.load_export(name);
    END LOOP;
  END IF;
END
$$;

COMMIT;
