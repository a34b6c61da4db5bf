SELECT TOP 200 * FROM item -- want

SELECT id FROM vendor UNION (SELECT i.* FROM item i) -- want

SELECT * FROM item WHERE ROWNUM < 2

SELECT s.*, COUNT(*) OVER () FROM (SELECT * FROM item) s JOIN vendor v ON v.id = s.vendor

SELECT * FROM vendor WHERE id = 4

SELECT * FROM item FETCH FIRST 5 ROWS ONLY

SELECT * FROM subsidiary
