SELECT RIGHT(itemid, 3) FROM item -- want

SELECT CHARINDEX('-', /* in */ itemid) FROM item -- want

SELECT POSITION('-' IN itemid) FROM item -- want

SELECT SUBSTRING(itemid FROM 2 FOR 3) FROM item -- want

SELECT DATEDIFF(day, trandate, GETDATE()) FROM transaction -- want

SELECT DATEDIFF(month, trandate, duedate) FROM transaction -- want

SELECT CONVERT(VARCHAR(10), id) FROM item -- want

SELECT UCASE(itemid) FROM item WHERE @@ -- want

SELECT i.id FROM item i LEFT JOIN (SELECT id FROM item) p ON p.id = i.parent RIGHT JOIN (vendor v) ON v.id = i.vendor

WITH position (id) AS (SELECT CAST(id AS CHAR(4)) FROM item) SELECT 'NOW()' FROM position
