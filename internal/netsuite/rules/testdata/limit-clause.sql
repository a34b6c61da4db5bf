SELECT id FROM item ORDER BY id LIMIT /* ten */ 10 OFFSET 0; -- want

SELECT id FROM item LIMIT 0, 10 -- want

SELECT id FROM item UNION SELECT id FROM vendor LIMIT ? -- want

SELECT id FROM item WHERE @@ LIMIT 5 -- want

SELECT creditlimit limit FROM customer limit WHERE limit.id = 1 ORDER BY limit
