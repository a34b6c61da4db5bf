SELECT SUM(t.total) FROM transaction t JOIN customer c ON c.id = t.entity WHERE c.type = 'CustJob' -- want

SELECT SUM(CASE WHEN type = 'CustInvc' THEN total END), SUM(foreignamountunpaid) FROM transaction

SELECT SUM(total) FROM transaction WHERE recordtype LIKE 'vendorbill%'

SELECT id, SUM(total) FROM transaction GROUP BY id

SELECT SUM(total) FROM transaction WHERE type IN ('SalesOrd', 'CustInvc') -- want

SELECT SUM(total) FROM transaction WHERE type <> 'Journal' -- want

SELECT SUM(foreignamount) FROM transactionline WHERE item = 4 -- want

SELECT type, SUM(total) FROM transaction WHERE type IN ('SalesOrd', 'CustInvc') GROUP BY type

SELECT SUM(total) FROM transaction WHERE type IN ('CustInvc', 'CustCred')

SELECT SUM(tl.quantity) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type IN ('PurchOrd', 'VendBill') AND tl.item = 7 -- want

SELECT SUM(tl.quantity) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE tl.item IN (7, 8) -- want

SELECT SUM(tl.quantity) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE tl.item = 7 AND t.posting = 'T'

SELECT SUM(tl.quantity) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE tl.item = 7 AND tl.isinventoryaffecting = 'T'
