SELECT SUM(tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.currency = 1 OR t.currency = 2 -- want

SELECT c.currency, SUM(t.foreigntotal) FROM transaction t JOIN customer c ON c.id = t.entity GROUP BY c.currency -- want

SELECT SUM(v) FROM (SELECT currency, SUM(foreigntotal) v FROM transaction GROUP BY currency) -- want

SELECT SUM(v) FROM (SELECT foreigntotal v FROM transaction UNION ALL SELECT 0 FROM dual) -- want

SELECT SUM(foreigntotal * NVL(exchangerate, 1)), SUM(total) FROM transaction

SELECT SUM(foreigntotal) FROM transaction WHERE BUILTIN.DF(currency) = ?

SELECT c.symbol, SUM(tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN currency c ON c.id = t.currency GROUP BY c.symbol

SELECT tl.transaction, SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' GROUP BY tl.transaction

SELECT SUM(CASE WHEN currency = 1 THEN foreigntotal END) FROM transaction

SELECT (SELECT SUM(netamount) FROM transactionline tl WHERE tl.transaction = t.id) FROM transaction t

SELECT k, SUM(v) FROM (SELECT currency k, foreigntotal v FROM transaction UNION ALL SELECT currency, -foreigntotal FROM transaction) GROUP BY k

SELECT t.currency, SUM(l.v) FROM transaction t JOIN (SELECT transaction, SUM(netamount) v FROM transactionline GROUP BY transaction) l ON l.transaction = t.id GROUP BY t.currency

SELECT SUM(l.foreignamount) FROM NextTransactionLineLink l WHERE l.linktype = 'Payment' -- want

SELECT SUM(foreignamount) FROM previoustransactionlink -- want

SELECT SUM(debitforeignamount) FROM transactionline -- want

SELECT SUM(transactionamounttransactioncurrency) FROM accountsreceivableaging WHERE subsidiary = 1 -- want

SELECT nextdoc, SUM(foreignamount) FROM nexttransactionlink GROUP BY nextdoc

SELECT p.currency, SUM(l.foreignamount) FROM nexttransactionlinelink l JOIN transaction p ON p.id = l.nextdoc GROUP BY p.currency
