SELECT c.nickname FROM customer c -- want

SELECT companyname AS label FROM customer ORDER BY label

SELECT nickname FROM item
