SELECT UPPER(itemid) AS name FROM item GROUP BY UPPER(itemid) ORDER BY name -- want

SELECT parent AS p FROM item GROUP BY parent ORDER BY p
