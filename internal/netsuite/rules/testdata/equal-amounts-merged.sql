SELECT SUM(DISTINCT c.creditlimit) FROM customer c JOIN transaction t ON t.entity = c.id WHERE c.currency = 1 -- want

SELECT SUM(v) FROM (SELECT foreigntotal v FROM transaction WHERE type = 'CustInvc' AND currency = 1 UNION SELECT foreigntotal FROM transaction WHERE type = 'CustCred' AND currency = 1) -- want

SELECT SUM(v) FROM (SELECT DISTINCT t.id, tl.foreignamount v FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.mainline = 'F') -- want

SELECT SUM(v) FROM (SELECT DISTINCT t.id, t.foreigntotal v FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1)

SELECT SUM(v) FROM (SELECT id, foreigntotal v FROM transaction WHERE type = 'CustInvc' AND currency = 1 UNION SELECT id, foreigntotal FROM transaction WHERE type = 'CustCred' AND currency = 1)

SELECT t.id, SUM(DISTINCT t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id GROUP BY t.id
