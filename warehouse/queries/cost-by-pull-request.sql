-- What each pull request cost, over everyone who worked on it. With unpriced calls, the cost is a lower bound.
SELECT pr, count(DISTINCT person) AS people, count(*) AS sessions, sum(calls) AS calls, round(sum(usd), 2) AS usd,
       sum(unpriced) AS unpriced
FROM (
  SELECT pr, person, sessionKey, sum(calls) AS calls, sum(costUsd) AS usd, sum(unpricedCalls) AS unpriced
  FROM turnmeter.calls
  WHERE pr IS NOT NULL
  GROUP BY pr, person, sessionKey
) AS by_session
GROUP BY pr
ORDER BY usd DESC NULLS LAST, pr;
