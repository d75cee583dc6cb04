-- What each model costs the team, and how much of its context comes from the cache.
SELECT model, count(DISTINCT person) AS people, round(sum(costUsd), 2) AS usd,
       round(1e0 * sum(cacheReadTokens) / nullif(sum(totalTokens) - sum(outputTokens), 0), 3) AS cache_hit_rate
FROM turnmeter.calls
GROUP BY model
ORDER BY usd DESC NULLS LAST;
