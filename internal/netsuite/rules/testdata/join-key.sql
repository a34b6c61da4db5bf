SELECT t.tranid FROM transaction t JOIN transactionline tl ON tl.id = t.id -- want

SELECT d.name FROM transactionline tl JOIN department d ON d.id = tl.class -- want

SELECT c.entityid FROM transaction t JOIN customer c ON c.id = t.id -- want

SELECT c.entityid FROM transaction t JOIN customer c ON c.id = t.entity JOIN transactionline tl ON tl.createdfrom = t.id

SELECT a.id FROM account a JOIN account b ON b.parent = a.id JOIN budgets g ON g.account = b.id JOIN accountingperiod p ON p.parent = g.year

SELECT t.id FROM transaction t JOIN customrecord_note n ON n.id = t.entity

SELECT t.id FROM transaction t WHERE EXISTS (SELECT 1 FROM transactionline tl WHERE tl.item = 4) -- want

SELECT v.id FROM vendor v WHERE v.id NOT IN (SELECT t.id FROM transaction t WHERE t.type = 'VendBill') -- want

SELECT v.id FROM vendor v WHERE v.id IN (SELECT entity FROM transaction WHERE type = 'VendBill')

SELECT v.id FROM vendor v WHERE v.id IN (SELECT * FROM customrecord_ids)
