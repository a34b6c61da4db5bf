SELECT id FROM item WHERE "Tent" = itemid -- want

SELECT id FROM item WHERE itemtype IN ("Service") -- want

SELECT n FROM (SELECT id n, parent AS "Parent id" FROM item) WHERE n = "Parent id"

SELECT id FROM item WHERE "ID" = 4
