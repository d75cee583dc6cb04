-- How each person's sessions went. The one-shot rate is pooled over turns, since rates must not be averaged.
SELECT person, count(*) AS sessions, count(*) FILTER (WHERE outcome = 'completed') AS completed,
       round(1e0 * sum(oneShotTurns) / nullif(sum(editTurns), 0), 2) AS one_shot_rate,
       round(sum(wasteUsd) / nullif(sum(costUsd), 0), 3) AS waste_share
FROM turnmeter.sessions
GROUP BY person
ORDER BY person;
