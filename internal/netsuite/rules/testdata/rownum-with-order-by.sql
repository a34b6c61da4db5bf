SELECT id FROM item WHERE ROWNUM <= 5 AND (cost > 1 AND id > 2) ORDER BY cost -- dearest -- want

SELECT id FROM item WHERE cost > 1 AND (id > 2 AND ROWNUM <= ?) ORDER BY cost -- want

SELECT id FROM item WHERE ROWNUM <= ? AND cost > ? ORDER BY cost -- want

SELECT (SELECT id FROM item WHERE ROWNUM = 1 ORDER BY cost) FROM dual -- want

SELECT id FROM (SELECT id FROM item) WHERE ROWNUM <= 5 ORDER BY id -- want

SELECT id FROM item WHERE id IN (SELECT id FROM item ORDER BY id) AND ROWNUM <= 5 ORDER BY id -- want

SELECT RANK() OVER (ORDER BY cost) FROM item WHERE ROWNUM <= 5

SELECT id FROM vendor UNION SELECT id FROM item WHERE ROWNUM <= 5 ORDER BY 1

SELECT id FROM (SELECT id FROM item WHERE ROWNUM <= 5) ORDER BY id

SELECT ROWNUM, id FROM item ORDER BY id
