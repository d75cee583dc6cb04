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
  prompts bigint,
  toolUses bigint,
  toolErrors bigint,
  editTurnsBegun bigint,
  oneShotTurnsBegun bigint,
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
  atCallId varchar,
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

-- Several machines can hold a session, and a fork on one machine can repeat the calls of a session on another. The
-- views below settle where each call is taken from, and whatever belongs to a call is taken from there too.
--
-- A path's last 51 characters name its month and machine. A file that is not called part.parquet was left behind by a
-- sync tool, and may hold what has since been forgotten.

-- For each session, the file that has the most of it, and its cost there.
CREATE OR REPLACE VIEW turnmeter_files.fullest AS
SELECT key, max_by(substr("$path", -51), (sessionTokens, substr("$path", -51))) AS file,
       max_by(costUsd, (sessionTokens, substr("$path", -51))) AS costUsd
FROM turnmeter_files.sessions
WHERE "$path" LIKE '%/part.parquet'
GROUP BY key;

-- Every copy of every call. Ids are matched by their hashes, so that a query needs little memory.
CREATE OR REPLACE VIEW turnmeter_files.call_copies AS
SELECT *, from_big_endian_64(xxhash64(to_utf8(id))) AS idHash, substr("$path", -51) AS file
FROM turnmeter_files.calls
WHERE "$path" LIKE '%/part.parquet';

-- For each call that is there more than once, the session that made it and that session's fullest file with it.
-- Of sessions that share calls, the original is the one that has nothing else, or whose own part starts first.
CREATE OR REPLACE VIEW turnmeter_files.originals AS
WITH repeated AS (
  SELECT idHash FROM turnmeter_files.call_copies GROUP BY idHash HAVING count(*) > 1
), held AS (
  -- All of a session's calls that are not repeated make one row, with no idHash.
  SELECT sessionKey, repeated.idHash, max_by(file, (sessionTokens, file)) AS file,
         min(time) FILTER (WHERE thread IS NULL AND calls = 1) AS time
  FROM turnmeter_files.call_copies AS copies LEFT JOIN repeated ON repeated.idHash = copies.idHash
  GROUP BY sessionKey, repeated.idHash
), counted AS (
  SELECT *, IF(idHash IS NULL, 1, count(*) OVER (PARTITION BY idHash)) AS holders FROM held
), timed AS (
  SELECT *,
         min(time) OVER (PARTITION BY sessionKey ORDER BY holders RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS partsAt,
         min(IF(holders = 1, time)) OVER (PARTITION BY sessionKey) AS aloneAt
  FROM counted
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY idHash ORDER BY partsAt NULLS FIRST, aloneAt NULLS FIRST, sessionKey) AS place
  FROM timed
  WHERE idHash IS NOT NULL
)
SELECT idHash, sessionKey, file FROM ranked WHERE place = 1;

CREATE OR REPLACE VIEW turnmeter.calls AS
SELECT copies.*
FROM turnmeter_files.call_copies AS copies
LEFT JOIN turnmeter_files.originals ON originals.idHash = copies.idHash
WHERE originals.idHash IS NULL OR (originals.sessionKey, originals.file) = (copies.sessionKey, copies.file);

CREATE OR REPLACE VIEW turnmeter.tool_calls AS
SELECT copies.*
FROM turnmeter_files.tool_calls AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.sessionKey
LEFT JOIN turnmeter_files.originals ON originals.idHash = from_big_endian_64(xxhash64(to_utf8(copies.callId)))
WHERE copies."$path" LIKE '%/part.parquet' AND CASE
  WHEN copies.callId IS NULL THEN fullest.file = substr(copies."$path", -51)
  ELSE originals.idHash IS NULL OR (originals.sessionKey, originals.file) = (copies.sessionKey, substr(copies."$path", -51))
END;

CREATE OR REPLACE VIEW turnmeter.findings AS
SELECT copies.*
FROM turnmeter_files.findings AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.sessionKey
LEFT JOIN turnmeter_files.originals ON originals.idHash = from_big_endian_64(xxhash64(to_utf8(copies.atCallId)))
WHERE copies."$path" LIKE '%/part.parquet' AND CASE
  WHEN copies.atCallId IS NULL THEN fullest.file = substr(copies."$path", -51)
  ELSE originals.idHash IS NULL OR (originals.sessionKey, originals.file) = (copies.sessionKey, substr(copies."$path", -51))
END;

-- The sums of each session that has a repeated call, over only the calls that are its own. Calls and findings are
-- added up together, since each use of `originals` reads all calls twice.
CREATE OR REPLACE VIEW turnmeter_files.recounted AS
WITH parts AS (
  SELECT sessionKey, file, idHash, prompts, calls, toolUses, toolErrors, inputTokens, outputTokens, cacheReadTokens,
         cacheWriteTokens, reasoningTokens, totalTokens, costUsd, unpricedCalls, partialCalls, editTurnsBegun,
         oneShotTurnsBegun, NULL AS wasteUsd
  FROM turnmeter_files.call_copies
  UNION ALL
  SELECT sessionKey, substr("$path", -51), from_big_endian_64(xxhash64(to_utf8(atCallId))), NULL, NULL, NULL, NULL, NULL,
         NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, wasteUsd
  FROM turnmeter_files.findings
  WHERE "$path" LIKE '%/part.parquet' AND atCallId IS NOT NULL
), marked AS (
  SELECT parts.*, originals.idHash IS NOT NULL AS isRepeated,
         originals.idHash IS NULL OR (originals.sessionKey, originals.file) = (parts.sessionKey, parts.file) AS isOwn
  FROM parts LEFT JOIN turnmeter_files.originals ON originals.idHash = parts.idHash
)
SELECT sessionKey AS key, bool_or(isOwn) AS hasCalls,
       sum(prompts) FILTER (WHERE isOwn) AS userMessages,
       sum(calls) FILTER (WHERE isOwn) AS assistantMessages,
       sum(toolUses) FILTER (WHERE isOwn) AS toolCalls,
       sum(toolErrors) FILTER (WHERE isOwn) AS errors,
       sum(inputTokens) FILTER (WHERE isOwn) AS inputTokens,
       sum(outputTokens) FILTER (WHERE isOwn) AS outputTokens,
       sum(cacheReadTokens) FILTER (WHERE isOwn) AS cacheReadTokens,
       sum(cacheWriteTokens) FILTER (WHERE isOwn) AS cacheWriteTokens,
       sum(reasoningTokens) FILTER (WHERE isOwn) AS reasoningTokens,
       sum(totalTokens) FILTER (WHERE isOwn) AS totalTokens,
       sum(costUsd) FILTER (WHERE isOwn) AS costUsd,
       sum(unpricedCalls) FILTER (WHERE isOwn) AS unpricedCalls,
       sum(partialCalls) FILTER (WHERE isOwn) AS partialCalls,
       sum(wasteUsd) FILTER (WHERE isOwn) AS wasteUsd,
       sum(editTurnsBegun) FILTER (WHERE isOwn) AS editTurns,
       sum(oneShotTurnsBegun) FILTER (WHERE isOwn) AS oneShotTurns
FROM marked
GROUP BY sessionKey
HAVING bool_or(isRepeated);

-- A fork that has no call of its own is no session.
CREATE OR REPLACE VIEW turnmeter.sessions AS
SELECT copies.key, id, agent, person, project, branch, title, parent, models, startedAt, endedAt, distinctTools,
       filesRead, searches, retrievedRows, uncountedRetrievals, durationMs, activeMs, longestFailureStreak, outcome,
       confidence, score, grade, loggedTokens, projectName, checkout,
       IF(own.key IS NULL, copies.userMessages, own.userMessages) AS userMessages,
       IF(own.key IS NULL, copies.assistantMessages, own.assistantMessages) AS assistantMessages,
       IF(own.key IS NULL, copies.toolCalls, own.toolCalls) AS toolCalls,
       IF(own.key IS NULL, copies.errors, own.errors) AS errors,
       IF(own.key IS NULL, copies.inputTokens, own.inputTokens) AS inputTokens,
       IF(own.key IS NULL, copies.outputTokens, own.outputTokens) AS outputTokens,
       IF(own.key IS NULL, copies.cacheReadTokens, own.cacheReadTokens) AS cacheReadTokens,
       IF(own.key IS NULL, copies.cacheWriteTokens, own.cacheWriteTokens) AS cacheWriteTokens,
       IF(own.key IS NULL, copies.reasoningTokens, own.reasoningTokens) AS reasoningTokens,
       IF(own.key IS NULL, copies.totalTokens, own.totalTokens) AS totalTokens,
       IF(own.key IS NULL, copies.costUsd, own.costUsd) AS costUsd,
       IF(own.key IS NULL, copies.unpricedCalls, own.unpricedCalls) AS unpricedCalls,
       IF(own.key IS NULL, copies.partialCalls, own.partialCalls) AS partialCalls,
       IF(own.key IS NULL, copies.editTurns, own.editTurns) AS editTurns,
       IF(own.key IS NULL, copies.oneShotTurns, own.oneShotTurns) AS oneShotTurns,
       IF(own.key IS NULL, copies.oneShotRate, 1e0 * own.oneShotTurns / nullif(own.editTurns, 0)) AS oneShotRate,
       IF(own.key IS NULL, copies.wasteUsd, coalesce(own.wasteUsd, 0 * own.costUsd)) AS wasteUsd
FROM turnmeter_files.sessions AS copies
JOIN turnmeter_files.fullest ON fullest.key = copies.key AND fullest.file = substr(copies."$path", -51)
LEFT JOIN turnmeter_files.recounted AS own ON own.key = copies.key
WHERE own.key IS NULL OR own.hasCalls;

-- A machine replays a session whole, with any copied calls. The session keeps the share of the saving that its own
-- calls have of that cost.
CREATE OR REPLACE VIEW turnmeter.savings AS
WITH shares AS (
  SELECT fullest.key, fullest.file, IF(own.key IS NULL, 1, own.costUsd / nullif(fullest.costUsd, 0)) AS share
  FROM turnmeter_files.fullest LEFT JOIN turnmeter_files.recounted AS own ON own.key = fullest.key
)
SELECT sessionKey, agent, person, project, lever, value,
       share * lowUsd AS lowUsd, share * usualUsd AS usualUsd, share * highUsd AS highUsd
FROM turnmeter_files.savings AS copies
JOIN shares ON shares.key = copies.sessionKey AND shares.file = substr(copies."$path", -51)
WHERE share IS NOT NULL;
