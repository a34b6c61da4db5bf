SELECT TOP 2 * FROM item -- want

SELECT id FROM vendor UNION (SELECT i.* FROM item i) -- want

SELECT * FROM item WHERE ROWNUM < 2

SELECT s.*, COUNT(*) OVER () FROM (SELECT * FROM item) s JOIN vendor v ON v.id = s.vendor
