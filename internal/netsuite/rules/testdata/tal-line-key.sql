SELECT tl.memo, tal.amount FROM transactionline tl, transactionaccountingline tal WHERE (tal.transaction) = tl.transaction -- want

SELECT memo, debit FROM transactionline JOIN transactionaccountingline USING (transaction) -- want

SELECT tal.amount FROM transactionaccountingline tal LEFT JOIN transactionline tl ON tl.id = tal.transactionline WHERE tal.transaction = 5 -- want

SELECT tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.linesequencenumber = tal.transactionline -- want

SELECT tal.amount FROM transactionaccountingline tal JOIN (SELECT transaction AS doc FROM transactionline) l ON l.doc = tal.transaction -- want

SELECT DISTINCT tl.item, tal.account FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id -- want

SELECT DISTINCT COUNT(*) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id -- want

SELECT 1 FROM dual WHERE EXISTS (SELECT 1 FROM transactionline tl JOIN transactionaccountingline tal ON tal.transaction = tl.transaction HAVING COUNT(*) > 4) -- want

SELECT tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON tl.id = tal.transactionline AND tl.mainline = 'T' -- want

SELECT tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON (tl.transaction, tl.id) = (tal.transaction, tal.transactionline)

SELECT tal.amount FROM transactionaccountingline tal, transactionline tl WHERE tl.transaction = ? AND tal.transaction = ? AND tl.id = tal.transactionline

SELECT contra.account FROM transactionline tl JOIN transactionaccountingline tal ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transactionaccountingline contra ON contra.transaction = tl.transaction

SELECT tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.linesequencenumber = 0

SELECT id FROM transaction WHERE id IN (SELECT tl.transaction FROM transactionline tl JOIN transactionaccountingline tal ON tal.transaction = tl.transaction)

SELECT tal.amount FROM transactionaccountingline tal JOIN (SELECT DISTINCT transaction, subsidiary FROM transactionline) l ON l.transaction = tal.transaction

SELECT tal.amount FROM transactionaccountingline tal WHERE EXISTS (SELECT 1 FROM transactionline tl WHERE tl.transaction = tal.transaction)

SELECT tal.amount FROM transactionline tl JOIN transactionaccountingline tal ON tal.transaction = tl.createdfrom AND tal.transactionline = 0 WHERE tl.id = 0

SELECT COUNT(DISTINCT t.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id
