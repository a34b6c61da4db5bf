SELECT id FROM item WHERE NOT (id IN (SELECT item FROM transactionline)) -- want

SELECT id FROM item WHERE id NOT IN (SELECT parent FROM item WHERE parent > 0 OR id = 4) -- want

SELECT id FROM item WHERE id NOT IN (SELECT NVL(parent, 0) FROM item)

SELECT id FROM item WHERE id NOT IN (SELECT tl.item FROM transactionline tl JOIN item i ON i.id = tl.item)

SELECT id FROM transaction WHERE id NOT IN (SELECT transaction FROM transactionline)
