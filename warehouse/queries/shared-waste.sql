-- Waste by project and kind. Where several people meet it, one change to the project can help them all.
SELECT project, kind, count(DISTINCT person) AS people, count(*) AS findings, round(sum(wasteUsd), 2) AS usd
FROM turnmeter.findings
WHERE category = 'waste'
GROUP BY project, kind
ORDER BY usd DESC NULLS LAST;
