SELECT SUM(foreigntotal) FROM transaction JOIN transactionline ON transactionline.transaction = transaction.id -- want

SELECT SUM(-ABS("T"."TOTAL") * 2) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE tl.mainline = 'T' OR tl.taxline = 'T' -- want

SELECT t.id, SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id GROUP BY t.id -- want

SELECT SUM(DISTINCT t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT SUM(CASE WHEN tl.mainline = 'T' THEN 0 ELSE t.foreigntotal END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT SUM(t.foreigntotal * t.exchangerate + tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT SUM(t.foreigntotal) FROM transaction t JOIN previoustransactionlinelink k ON k.nextdoc = t.id -- want

SELECT SUM(t.foreigntotal) FROM transaction t LEFT JOIN transactionline tl ON tl.transaction = t.id WHERE tl.item IS NULL -- want

WITH x AS (SELECT t.foreigntotal AS v FROM transaction t JOIN transactionline tl ON tl.transaction = t.id) SELECT SUM(v) FROM x -- want

SELECT 1 FROM transaction t JOIN transactionline tl ON tl.transaction = t.id HAVING AVG(t.foreignamountpaid) > 0 -- want

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE 'T' = NVL(tl.mainline, 'F')

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE mainline IN ('T')

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE tl.mainline <> 'F'

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' JOIN transactionaccountingline tal ON tl.transaction = tal.transaction AND tl.id = tal.transactionline

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = 0

SELECT SUM(DECODE(tl.mainline, 'T', t.foreigntotal, 0)), SUM(CASE tl.linesequencenumber WHEN 0 THEN t.total END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT SUM(CASE WHEN tl.mainline = 'F' THEN 0 ELSE t.foreigntotal END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT SUM(t.foreigntotal * CASE WHEN tl.mainline = 'T' THEN 1 ELSE 0 END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT SUM(t.foreignamountpaid * (NVL(tl.netamount, 0) / NULLIF(t.foreigntotal, 0))) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT t.id, AVG(t.foreigntotal), SUM(DISTINCT t.total) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id GROUP BY t.id

SELECT SUM(CASE WHEN t.foreigntotal > 0 THEN tl.quantity END) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id

SELECT SUM(t.foreigntotal) FROM transaction t JOIN (SELECT transaction FROM transactionline GROUP BY transaction) l ON l.transaction = t.id

SELECT SUM(t.foreigntotal) FROM transaction t JOIN (SELECT * FROM transactionline WHERE mainline = 'T') l ON l.transaction = t.id

SELECT SUM(v) FROM (SELECT DISTINCT t.id, t.foreigntotal v FROM transaction t JOIN transactionline tl ON tl.transaction = t.id)

SELECT SUM(v) FROM (SELECT t.foreigntotal v, tl.mainline m FROM transaction t JOIN transactionline tl ON tl.transaction = t.id) WHERE m = 'T'

SELECT SUM(v) FROM (SELECT t.foreigntotal v, ROW_NUMBER() OVER (PARTITION BY t.id ORDER BY tl.id) n FROM transaction t JOIN transactionline tl ON tl.transaction = t.id) WHERE n = 1

SELECT SUM(t.foreigntotal) FROM transaction t, transactionline tl WHERE t.id = tl.transaction(+) AND tl.id IS NULL

SELECT SUM(o.foreigntotal) FROM transaction o JOIN nexttransactionlink k ON k.previousdoc = o.id -- want

SELECT SUM(o.foreigntotal) FROM transaction o JOIN previoustransactionlink k ON k.nextdoc = o.id -- want

SELECT SUM(o.foreigntotal) FROM transaction o JOIN nexttransactionaccountinglinelink k ON k.previousdoc = o.id -- want

SELECT SUM(o.foreigntotal) FROM transaction o JOIN accountsreceivableaging k ON k.transaction = o.id -- want

SELECT SUM(t.total) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'Journal' -- want

SELECT SUM(ar.openbalance) FROM accountsreceivableaging ar JOIN transactionline tl ON tl.transaction = ar.transaction -- want

SELECT SUM(ar.openbalance) FROM accountsreceivableaging ar JOIN nexttransactionlink k ON k.previousdoc = ar.transaction -- want

SELECT SUM(k.foreignamount) FROM nexttransactionlink k JOIN transactionline tl ON tl.transaction = k.nextdoc -- want

SELECT SUM(ar.openbalance) FROM accountsreceivableaging ar JOIN transactionline tl ON tl.transaction = ar.transaction AND tl.id = ar.transactionline

SELECT SUM(ar.openbalance) FROM accountsreceivableaging ar JOIN transaction t ON t.id = ar.transaction

SELECT SUM(t.foreigntotal) FROM transaction t JOIN accountspayableaging ap ON ap.transaction = t.id AND ap.accountingbook = 1

SELECT SUM(i.foreigntotal) FROM transaction i JOIN nexttransactionlink k ON k.previousdoc = i.id WHERE k.nextdoc = 7

SELECT k.nextdoc, SUM(i.foreigntotal) FROM transaction i JOIN nexttransactionlink k ON k.previousdoc = i.id GROUP BY k.nextdoc

SELECT SUM(o.foreigntotal) FROM transaction o LEFT JOIN nexttransactionlink k ON k.previousdoc = o.id WHERE k.nextdoc IS NULL

SELECT SUM(t.total) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.linesequencenumber = 0 WHERE t.type = 'Journal'

SELECT tl.item, SUM(t.foreigntotal) OVER (ORDER BY t.trandate) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 -- want
