SELECT c.id FROM customer c LEFT JOIN transaction t ON t.entity = c.id WHERE 4 < t.id OR t.memo LIKE 'a%' -- want

SELECT c.id FROM customer c LEFT JOIN (SELECT entity, COUNT(*) n FROM transaction GROUP BY entity) g ON g.entity = c.id WHERE g.n BETWEEN 1 AND 5 -- want

SELECT c.id FROM customer c LEFT JOIN transaction t ON t.entity = c.id WHERE c.id > 4 AND (t.memo = 'a' OR c.id = 9)

SELECT c.id FROM customer c LEFT JOIN transaction t ON t.entity = c.id WHERE EXISTS (SELECT 1 FROM item i WHERE i.id = t.id)

SELECT SUM(tl.quantity) FROM transactionline tl LEFT JOIN department d ON d.id = tl.department WHERE d.isinactive = 'F' -- want

SELECT SUM(tl.quantity) FROM transactionline tl LEFT JOIN department d ON d.id = tl.department WHERE d.name = 'Sales'

SELECT t.id FROM transaction t LEFT JOIN transactionline tl ON tl.transaction = t.id WHERE tl.mainline = 'T'

SELECT c.id, SUM(t.total) FROM customer c LEFT JOIN transaction t ON t.entity = c.id WHERE t.type = 'CustInvc' GROUP BY c.id
