SELECT TOP 3 entity, COUNT(*) AS n FROM transaction GROUP BY entity -- want

SELECT * FROM (SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity) FETCH FIRST 3 ROWS ONLY -- want

SELECT * FROM (SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity ORDER BY n DESC) FETCH FIRST 3 ROWS ONLY

SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity FETCH FIRST 1000 ROWS ONLY

SELECT entity, COUNT(*) AS n FROM transaction GROUP BY entity HAVING COUNT(*) > 1 FETCH FIRST 3 ROWS ONLY

SELECT id FROM customer FETCH FIRST 3 ROWS ONLY
