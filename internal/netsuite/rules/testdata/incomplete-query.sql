SELECT DISTINCT FROM item -- want

SELECT TOP 5 -- want

SELECT id FROM (SELECT FROM item) -- want

SELECT i.select FROM item i
