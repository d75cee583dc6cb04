-- What each lever would have saved each person. These are estimates, from replays of their calls, and negative where
-- the lever would have cost more. Each lever was replayed alone, so a person's rows overlap and must not be added up.
SELECT person, lever, array_join(array_sort(array_distinct(array_agg(value))), ', ') AS tried,
       round(least(sum(lowUsd), sum(usualUsd), sum(highUsd)), 2) AS low_usd,
       round(sum(usualUsd), 2) AS usual_usd,
       round(greatest(sum(lowUsd), sum(usualUsd), sum(highUsd)), 2) AS high_usd
FROM turnmeter.savings
GROUP BY person, lever
ORDER BY person, usual_usd DESC;
