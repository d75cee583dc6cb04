// The analysis as plain SQLite. The views are the only place where a consensus is worked out.

const TABLES = `
CREATE TABLE present (
  prompt_hash TEXT NOT NULL -- of the judges' prompt, with the scope in it. One row.
);
CREATE TABLE days (
  day TEXT PRIMARY KEY,
  requests INTEGER NOT NULL,
  digest INTEGER NOT NULL -- of its figures, to tell when they change
);
CREATE TABLE clusters (
  fingerprint TEXT PRIMARY KEY,
  project TEXT,
  person TEXT NOT NULL,
  agent TEXT NOT NULL,
  kind TEXT NOT NULL,
  opening TEXT NOT NULL,
  exemplar_hash TEXT NOT NULL,
  exemplar_requests INTEGER NOT NULL -- the cluster's size when its exemplar was picked
);
CREATE TABLE cluster_days (
  day TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  requests INTEGER NOT NULL,
  paired INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  input_tokens INTEGER,
  cache_read_tokens INTEGER,
  cache_write_tokens INTEGER,
  output_tokens INTEGER,
  cost_usd REAL,
  unpriced_calls INTEGER NOT NULL,
  models TEXT NOT NULL, -- JSON: requests by model
  PRIMARY KEY (day, fingerprint)
);
CREATE TABLE exemplars (
  fingerprint TEXT NOT NULL,
  kind TEXT NOT NULL, -- instructions or prompt
  text TEXT NOT NULL,
  session TEXT NOT NULL,
  time INTEGER NOT NULL,
  source TEXT NOT NULL,
  position INTEGER
);
CREATE TABLE verdicts (
  fingerprint TEXT NOT NULL,
  prompt_hash TEXT NOT NULL,
  judge TEXT NOT NULL,
  exemplar_hash TEXT NOT NULL,
  in_scope TEXT NOT NULL,
  in_scope_n INTEGER NOT NULL, -- no 0, unclear 1, yes 2
  tier TEXT NOT NULL,
  tier_n INTEGER NOT NULL, -- low 0, medium 1, high 2
  activity TEXT NOT NULL,
  activity_n INTEGER NOT NULL,
  reason TEXT NOT NULL,
  sessions TEXT NOT NULL, -- JSON: those whose words the judge saw
  judged_at INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  PRIMARY KEY (fingerprint, prompt_hash, judge, exemplar_hash)
);

-- A spread is 0 where the judges agree: the distance between the extremes, and for the activity, the other answers' number.
CREATE VIEW consensus AS
WITH votes AS (
  SELECT fingerprint, activity, rank() OVER (PARTITION BY fingerprint ORDER BY count(*) DESC) AS place
  FROM current_verdicts GROUP BY fingerprint, activity
), majority AS (
  SELECT fingerprint, CASE count(*) WHEN 1 THEN min(activity) ELSE 'split' END AS activity
  FROM votes WHERE place = 1 GROUP BY fingerprint
)
SELECT
  fingerprint,
  count(*) AS judges,
  CASE min(in_scope_n) WHEN 0 THEN 'no' WHEN 1 THEN 'unclear' ELSE 'yes' END AS in_scope,
  CASE max(tier_n) WHEN 0 THEN 'low' WHEN 1 THEN 'medium' ELSE 'high' END AS tier,
  majority.activity AS activity,
  max(in_scope_n) - min(in_scope_n) AS in_scope_spread,
  max(tier_n) - min(tier_n) AS tier_spread,
  count(DISTINCT activity_n) - 1 AS activity_spread
FROM current_verdicts JOIN majority USING (fingerprint) GROUP BY fingerprint;
`;

const JUDGES = `
CREATE TABLE judges ( -- those that the settings list, or once did. One that was named for a single run has no row.
  judge TEXT PRIMARY KEY,
  is_removed INTEGER NOT NULL
);

DROP VIEW IF EXISTS current_verdicts;
CREATE VIEW current_verdicts AS
SELECT verdicts.* FROM verdicts JOIN clusters USING (fingerprint, exemplar_hash) JOIN present USING (prompt_hash)
WHERE judge NOT IN (SELECT judge FROM judges WHERE is_removed);
`;

/** Each step takes the file from the version that is its index to the next. */
export const SCHEMA_STEPS = [TABLES, JUDGES];
