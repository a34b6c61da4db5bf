SELECT parent FROM item GROUP BY parent HAVING parent = 1 AND (COUNT(*) > 1 OR parent = 2 AND MAX(id) = 3) -- want

SELECT id FROM item WHERE id = 1 AND parent = 2 OR (id = 3 AND parent = 4)

SELECT id FROM item WHERE (id = 1 AND parent = 2) OR id BETWEEN 3 AND 4

SELECT CASE WHEN id = 1 AND parent = 2 OR id = 3 THEN 1 END FROM item

SELECT id FROM transaction WHERE currency = 1 AND entity = 4 AND type = 'CustInvc' OR type = 'CustCred' AND currency = 1 -- want

SELECT id FROM transaction WHERE type <> 'CustInvc' OR type <> 'CustCred' -- want
