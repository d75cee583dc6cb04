-- Tables over the Parquet files of a shared folder, which Trino reads where they lie. Safe to run again.
--   sed 's|FOLDER|s3://bucket/turnmeter|' warehouse/trino/schema.sql | trino --catalog hive
--
-- The tables in turnmeter_files have every row of every file. Query the views in turnmeter, which count each row once.
CREATE SCHEMA IF NOT EXISTS turnmeter_files;
CREATE SCHEMA IF NOT EXISTS turnmeter;

CREATE TABLE IF NOT EXISTS turnmeter_files.sessions (
  key varchar,
  id varchar,
  agent varchar,
  person varchar,
  project varchar,
  branch varchar,
  title varchar,
  parent varchar,
  models varchar,
  startedAt timestamp,
  endedAt timestamp,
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
  costUsd double,
  unpricedCalls bigint,
  partialCalls bigint,
  wasteUsd double,
  longestFailureStreak bigint,
  outcome varchar,
  confidence varchar,
  editTurns bigint,
  oneShotTurns bigint,
  oneShotRate double,
  score double,
  grade varchar,
  loggedTokens bigint,
  projectName varchar,
  checkout varchar,
  sessionTokens bigint
) WITH (format = 'PARQUET', external_location = 'FOLDER/parquet/sessions');

CREATE TABLE IF NOT EXISTS turnmeter_files.calls (
  id varchar,
  sessionKey varchar,
  sessionId varchar,
  agent varchar,
  person varchar,
  project varchar,
  time timestamp,
  day date,
  branch varchar,
  thread varchar,
  turn bigint,
  model varchar,
  purpose varchar,
  calls bigint,
  inputTokens bigint,
  outputTokens bigint,
  cacheReadTokens bigint,
  cacheWriteTokens bigint,
  reasoningTokens bigint,
  totalTokens bigint,
  costUsd double,
  vendorCostUsd double,
  costSource varchar,
  unpricedCalls bigint,
  partialCalls bigint,
  stop varchar,
  pr varchar,
  prUrl varchar,
  leadsToCommit bigint,
  sessionTokens bigint
) WITH (format = 'PARQUET', external_location = 'FOLDER/parquet/calls');

CREATE TABLE IF NOT EXISTS turnmeter_files.tool_calls (
  id varchar,
  sessionKey varchar,
  sessionId varchar,
  agent varchar,
  person varchar,
  project varchar,
  time timestamp,
  day date,
  callId varchar,
  thread varchar,
  turn bigint,
  model varchar,
  name varchar,
  role varchar,
  verb varchar,
  subject varchar,
  path varchar,
  status varchar,
  exitCode bigint,
  isError bigint,
  isFailure bigint,
  resultBytes bigint,
  pr varchar,
  commits bigint,
  commitHashes varchar,
  sessionTokens bigint
) WITH (format = 'PARQUET', external_location = 'FOLDER/parquet/tool_calls');

CREATE TABLE IF NOT EXISTS turnmeter_files.findings (
  id varchar,
  sessionKey varchar,
  sessionId varchar,
  agent varchar,
  person varchar,
  project varchar,
  time timestamp,
  day date,
  thread varchar,
  model varchar,
  kind varchar,
  category varchar,
  severity varchar,
  subject varchar,
  message varchar,
  tokens bigint,
  costUsd double,
  wasteUsd double,
  sessionTokens bigint
) WITH (format = 'PARQUET', external_location = 'FOLDER/parquet/findings');

CREATE TABLE IF NOT EXISTS turnmeter_files.savings (
  sessionKey varchar,
  agent varchar,
  person varchar,
  project varchar,
  lever varchar,
  value varchar,
  lowUsd double,
  usualUsd double,
  highUsd double,
  sessionTokens bigint
) WITH (format = 'PARQUET', external_location = 'FOLDER/parquet/savings');

-- Several machines can hold a session. Its row, findings and savings come from the copy that has the most of it.
-- A path's last 51 characters name its month and machine. A file that is not called part.parquet was left behind by a
-- sync tool, and may hold what has since been forgotten.
CREATE OR REPLACE VIEW turnmeter_files.fullest AS
SELECT key, max_by(substr("$path", -51), (sessionTokens, crc32(to_utf8(substr("$path", -51))))) AS file
FROM turnmeter_files.sessions
WHERE "$path" LIKE '%/part.parquet'
GROUP BY key;

CREATE OR REPLACE VIEW turnmeter.sessions AS
SELECT copies.*
FROM turnmeter_files.sessions AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.key AND fullest.file = substr(copies."$path", -51);

CREATE OR REPLACE VIEW turnmeter.findings AS
SELECT copies.*
FROM turnmeter_files.findings AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.sessionKey AND fullest.file = substr(copies."$path", -51);

CREATE OR REPLACE VIEW turnmeter.savings AS
SELECT copies.*
FROM turnmeter_files.savings AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.sessionKey AND fullest.file = substr(copies."$path", -51);

-- Calls are matched by id, since a fork on one machine can repeat the calls of a session on another. So that a query
-- needs little memory, it keeps just a few numbers for each id: `fullness` ranks the copies as above, in one number.
CREATE OR REPLACE VIEW turnmeter.calls AS
WITH copies AS (
  SELECT *, from_big_endian_64(xxhash64(to_utf8(id))) AS idHash,
         bitwise_left_shift(sessionTokens, 26) + crc32(to_utf8(substr("$path", -51))) / 64 AS fullness
  FROM turnmeter_files.calls
  WHERE "$path" LIKE '%/part.parquet'
), repeated AS (
  SELECT idHash, max(fullness) AS fullest FROM copies GROUP BY idHash HAVING count(*) > 1
)
SELECT copies.*
FROM copies LEFT JOIN repeated ON repeated.idHash = copies.idHash
WHERE fullest IS NULL OR fullest = fullness;

CREATE OR REPLACE VIEW turnmeter.tool_calls AS
WITH copies AS (
  SELECT *, from_big_endian_64(xxhash64(to_utf8(id))) AS idHash,
         bitwise_left_shift(sessionTokens, 26) + crc32(to_utf8(substr("$path", -51))) / 64 AS fullness
  FROM turnmeter_files.tool_calls
  WHERE "$path" LIKE '%/part.parquet'
), repeated AS (
  SELECT idHash, max(fullness) AS fullest FROM copies GROUP BY idHash HAVING count(*) > 1
)
SELECT copies.*
FROM copies LEFT JOIN repeated ON repeated.idHash = copies.idHash
WHERE fullest IS NULL OR fullest = fullness;
