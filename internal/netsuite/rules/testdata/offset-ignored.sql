SELECT id FROM item ORDER BY id LIMIT 20, 10 -- want

SELECT id FROM item ORDER BY id OFFSET (5) ROWS -- want

SELECT id FROM item ORDER BY id OFFSET ? ROWS -- want

SELECT id FROM item WHERE @@ OFFSET 5 ROWS -- want

SELECT i.offset, 1 offset FROM item i WHERE offset > 5 OFFSET 0 ROWS
