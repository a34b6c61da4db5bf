SELECT ('#') + itemid FROM item -- want

SELECT cost + 1 + ' each' FROM item -- want

SELECT companyname + id FROM customer -- want

SELECT id + '5', 'Due ' || (cost + 1), SYSDATE + 1 FROM item
