SELECT x.* FROM item i -- want

SELECT i.id FROM item i ORDER BY j.id -- want

SELECT tl.id FROM item i WHERE EXISTS (SELECT 1 FROM transactionline tl) -- want

WITH c AS (SELECT id FROM item) SELECT c.id FROM item -- want

SELECT item.id, BUILTIN.DF(i.parent) FROM item i

SELECT (SELECT (SELECT i.id FROM dual) FROM dual) FROM item i

SELECT i.id FROM item i UNION SELECT v.id FROM vendor v ORDER BY i.id

SELECT j.id FROM (item i JOIN vendor v ON v.id = i.vendor) j
