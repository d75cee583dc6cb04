-- Loads one JSON Lines export, whole or not at all:
--   psql -f warehouse/load.sql < export.jsonl
-- Rows are matched by id and the later export's stands, so any order and any repetition give the same tables.
\set ON_ERROR_STOP on
\encoding UTF8
BEGIN;

CREATE TEMPORARY TABLE lines (number bigserial, line jsonb) ON COMMIT DROP;
-- JSON holds neither of these two characters, so each line is taken as it is.
\copy lines (line) FROM pstdin WITH (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02')

DO $$
DECLARE
  head jsonb := (SELECT line FROM lines ORDER BY number LIMIT 1);
  tail jsonb := (SELECT line FROM lines WHERE line IS NOT NULL ORDER BY number DESC LIMIT 1);
  target record;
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
  END IF;

  FOR target IN
    SELECT table_name AS name, string_agg(format('%I = excluded.%1$I', column_name), ', ') AS updates
    FROM information_schema.columns
    WHERE table_schema = 'turnmeter' AND table_name IN ('sessions', 'calls', 'tool_calls', 'findings')
    GROUP BY table_name
    ORDER BY table_name
  LOOP
    EXECUTE format(
      $load$
        INSERT INTO turnmeter.%1$I AS stored
        SELECT loaded.*
        FROM lines, jsonb_populate_record(
          NULL::turnmeter.%1$I,
          (SELECT jsonb_object_agg(lower(key), value) FROM jsonb_each(line || $1))
        ) AS loaded
        WHERE line ->> 'table' = %1$L
        ON CONFLICT ON CONSTRAINT %2$I DO UPDATE SET %3$s WHERE stored.exportedAt < excluded.exportedAt
      $load$,
      target.name, target.name || '_pkey', target.updates
    ) USING jsonb_build_object('exportedAt', head -> 'exportedAt');
  END LOOP;
  IF NOT FOUND THEN
    RAISE 'There are no tables to load into. Run schema.sql first.';
  END IF;
END
$$;

COMMIT;
