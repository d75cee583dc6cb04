-- The tables of a Turnmeter export, schema version 1. Safe to run again.
-- Names are unquoted, so they are spelled as in `turnmeter sql`, in any case.
CREATE SCHEMA IF NOT EXISTS turnmeter;

CREATE TABLE IF NOT EXISTS turnmeter.sessions (
  key text PRIMARY KEY,
  id text NOT NULL,
  agent text NOT NULL,
  person text NOT NULL,
  project text,
  branch text,
  title text,
  parent text,
  models text,
  startedAt timestamptz,
  endedAt timestamptz,
  userMessages bigint,
  assistantMessages bigint,
  toolCalls bigint,
  distinctTools bigint,
  errors bigint,
  filesRead bigint,
  searches bigint,
  retrievedRows bigint,
  uncountedRetrievals bigint,
  inputTokens bigint,
  outputTokens bigint,
  cacheReadTokens bigint,
  cacheWriteTokens bigint,
  reasoningTokens bigint,
  totalTokens bigint,
  durationMs bigint,
  activeMs bigint,
  costUsd numeric,
  unpricedCalls bigint,
  partialCalls bigint,
  wasteUsd numeric,
  longestFailureStreak bigint,
  outcome text,
  confidence text,
  editTurns bigint,
  oneShotTurns bigint,
  oneShotRate numeric,
  score numeric,
  grade text,
  exportedAt timestamptz NOT NULL
);

-- On a line of its own, so that a table that 0.1.0's script made gets it too.
ALTER TABLE turnmeter.sessions ADD COLUMN IF NOT EXISTS loggedTokens bigint;
ALTER TABLE turnmeter.sessions ADD COLUMN IF NOT EXISTS projectName text;
ALTER TABLE turnmeter.sessions ADD COLUMN IF NOT EXISTS checkout text;

CREATE TABLE IF NOT EXISTS turnmeter.calls (
  id text PRIMARY KEY,
  sessionKey text NOT NULL,
  sessionId text NOT NULL,
  agent text NOT NULL,
  person text NOT NULL,
  project text,
  time timestamptz,
  day date,
  branch text,
  thread text,
  turn bigint,
  model text,
  purpose text,
  calls bigint NOT NULL,
  inputTokens bigint,
  outputTokens bigint,
  cacheReadTokens bigint,
  cacheWriteTokens bigint,
  reasoningTokens bigint,
  totalTokens bigint,
  costUsd numeric,
  vendorCostUsd numeric,
  costSource text,
  unpricedCalls bigint,
  partialCalls bigint,
  stop text,
  exportedAt timestamptz NOT NULL
);

ALTER TABLE turnmeter.calls
  ADD COLUMN IF NOT EXISTS pr text,
  ADD COLUMN IF NOT EXISTS prUrl text,
  ADD COLUMN IF NOT EXISTS leadsToCommit smallint,
  ADD COLUMN IF NOT EXISTS prompts bigint,
  ADD COLUMN IF NOT EXISTS toolUses bigint,
  ADD COLUMN IF NOT EXISTS toolErrors bigint,
  ADD COLUMN IF NOT EXISTS editTurnsBegun bigint,
  ADD COLUMN IF NOT EXISTS oneShotTurnsBegun bigint;

CREATE TABLE IF NOT EXISTS turnmeter.tool_calls (
  id text PRIMARY KEY,
  sessionKey text NOT NULL,
  sessionId text NOT NULL,
  agent text NOT NULL,
  person text NOT NULL,
  project text,
  time timestamptz,
  day date,
  callId text,
  thread text,
  turn bigint,
  model text,
  name text,
  role text,
  verb text,
  subject text,
  path text,
  status text,
  exitCode bigint,
  isError smallint,
  isFailure smallint,
  resultBytes bigint,
  exportedAt timestamptz NOT NULL
);

ALTER TABLE turnmeter.tool_calls
  ADD COLUMN IF NOT EXISTS pr text,
  ADD COLUMN IF NOT EXISTS commits bigint,
  ADD COLUMN IF NOT EXISTS commitHashes text;

CREATE TABLE IF NOT EXISTS turnmeter.findings (
  id text PRIMARY KEY,
  sessionKey text NOT NULL,
  sessionId text NOT NULL,
  agent text NOT NULL,
  person text NOT NULL,
  project text,
  time timestamptz,
  day date,
  thread text,
  model text,
  kind text NOT NULL,
  category text NOT NULL,
  severity text,
  subject text,
  message text,
  tokens bigint,
  costUsd numeric,
  wasteUsd numeric,
  exportedAt timestamptz NOT NULL
);

ALTER TABLE turnmeter.findings ADD COLUMN IF NOT EXISTS atCallId text;

-- What load.sql remembers of a shared folder: the last number of each machine's month, and the rows that it holds.
CREATE TABLE IF NOT EXISTS turnmeter.shared_files (
  file text PRIMARY KEY,
  number bigint NOT NULL
);

CREATE TABLE IF NOT EXISTS turnmeter.shared_rows (
  tableName text NOT NULL,
  id text NOT NULL,
  file text NOT NULL,
  sessionKey text NOT NULL,
  -- The row as this file gave it. It is kept only where the tables may have it otherwise, or not at all.
  fields jsonb
);

CREATE INDEX IF NOT EXISTS shared_rows_by_file ON turnmeter.shared_rows (file);
CREATE INDEX IF NOT EXISTS shared_rows_by_session ON turnmeter.shared_rows (sessionKey);
CREATE INDEX IF NOT EXISTS shared_calls_by_id ON turnmeter.shared_rows (id) WHERE tableName = 'calls';
CREATE INDEX IF NOT EXISTS calls_by_session ON turnmeter.calls (sessionKey);
CREATE INDEX IF NOT EXISTS calls_by_day ON turnmeter.calls (day);
CREATE INDEX IF NOT EXISTS tool_calls_by_session ON turnmeter.tool_calls (sessionKey);
CREATE INDEX IF NOT EXISTS findings_by_session ON turnmeter.findings (sessionKey);
