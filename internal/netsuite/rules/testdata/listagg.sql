SELECT LISTAGG(itemid) WITHIN GROUP (ORDER BY id) OVER () FROM item -- want

SELECT id AS listagg FROM item
