SELECT id FROM item;; DROP TABLE item -- want

SELECT id FROM item; (SELECT 1) -- want

SELECT ';' AS "a;b" FROM item; /* done */ ;

SELECT id FROM item WHERE itemid = ‘a; b’
