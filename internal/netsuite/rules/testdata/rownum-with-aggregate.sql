SELECT type, COUNT(*) -- how many
FROM transaction
WHERE posting = 'T' /* booked */
  AND ROWNUM < 11 -- want
GROUP BY type
ORDER BY 2 DESC;

SELECT type FROM transaction WHERE (ROWNUM) BETWEEN 1 AND 5 GROUP BY type -- want

SELECT MAX(id) FROM item WHERE ROWNUM = 1 -- want

SELECT COUNT(*), SUM(cost) FROM item WHERE ROWNUM <= 1 -- want

SELECT parent, COUNT(*) FROM item WHERE ROWNUM = 1 GROUP BY parent -- want

SELECT parent FROM item GROUP BY parent HAVING ROWNUM <= ? -- want

SELECT SUM(COUNT(*)) OVER () FROM item WHERE ROWNUM <= 5 OR id = 3 -- want

SELECT SUM(cost) FROM (SELECT cost FROM item ORDER BY cost DESC) WHERE ROWNUM <= 5 -- want

SELECT NVL(COUNT(1), 0) FROM item WHERE 2 > ROWNUM

SELECT COUNT(*) OVER () FROM item WHERE ROWNUM <= 5

SELECT COUNT(*) FROM item WHERE ROWNUM >= 1

SELECT MAX(ROWNUM) FROM item

SELECT COUNT(*) FROM item i WHERE EXISTS (SELECT 1 FROM vendor v WHERE v.id = i.vendor AND ROWNUM <= 5)

SELECT id FROM item WHERE ROWNUM <= 5 UNION ALL SELECT COUNT(*) FROM vendor
