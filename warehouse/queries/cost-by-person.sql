-- What each person spent in each month. With unpriced calls, the cost is a lower bound.
SELECT to_char(date_trunc('month', day), 'yyyy-mm') AS month, person, sum(calls) AS calls,
       round(sum(costUsd), 2) AS usd, sum(unpricedCalls) AS unpriced
FROM turnmeter.calls
GROUP BY date_trunc('month', day), person
ORDER BY month, usd DESC NULLS LAST;
