SELECT COUNT(tranid) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT COUNT(CASE WHEN tl.item = 4 THEN t.id END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT COUNT(*), COUNT(tl.id), COUNT(1) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT COUNT(t.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T'

SELECT COUNT(t.id) FROM transaction t LEFT JOIN nexttransactionlinelink k ON k.previousdoc = t.id WHERE k.previousdoc IS NULL

SELECT COUNT(t.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'Journal' -- want

SELECT COUNT(t.id) FROM transaction t JOIN nexttransactionlink k ON k.previousdoc = t.id -- want

SELECT COUNT(*) AS invoices FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT COUNT(c.id) FROM customer c JOIN transaction t ON t.entity = c.id -- want

SELECT COUNT(*) AS invoice_lines FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT c.id, COUNT(*) FROM customer c LEFT JOIN transaction t ON t.entity = c.id GROUP BY c.id -- want

SELECT COUNT(DISTINCT tl.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT t.id, COUNT(DISTINCT tl.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id GROUP BY t.id

SELECT COUNT(entity) AS active_customers FROM transaction WHERE type = 'CustInvc' -- want

SELECT COUNT(DISTINCT entity) AS active_customers FROM transaction WHERE type = 'CustInvc'
