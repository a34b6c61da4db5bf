SELECT SUM(tal.amount * r.averagerate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 -- want

SELECT SUM(t.foreigntotal) FROM transaction t JOIN accountingperiod p ON t.trandate BETWEEN p.startdate AND p.enddate WHERE t.type = 'CustInvc' AND t.currency = 1 -- want

SELECT SUM(t.foreigntotal) FROM transaction t LEFT JOIN (SELECT previousdoc, linktype FROM nexttransactionlink GROUP BY previousdoc, linktype) k ON k.previousdoc = t.id WHERE t.type = 'CustInvc' AND t.currency = 1 -- want

SELECT SUM(tl.foreignamount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE t.currency = 1 AND t.type = 'CustInvc' AND tl.mainline = 'T' -- want

SELECT SUM(g.net) FROM (SELECT account, SUM(amount) net FROM accountperiodactivity WHERE subsidiary = 1 AND accountingbook = 1 GROUP BY account) g JOIN budgets b ON b.account = g.account AND b.year = 118 AND b.category = 1 -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account, department d WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 -- want

SELECT SUM(tal.amount * r.averagerate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = tal.accountingbook WHERE tal.posting = 'T' AND tal.accountingbook = 1

SELECT SUM(t.foreigntotal) FROM transaction t JOIN accountingperiod p ON t.trandate BETWEEN p.startdate AND p.enddate AND p.isposting = 'T' WHERE t.type = 'CustInvc' AND t.currency = 1

SELECT p.periodname, SUM(t.foreigntotal) FROM transaction t JOIN accountingperiod p ON t.trandate <= p.enddate WHERE t.type = 'CustInvc' AND t.currency = 1 GROUP BY p.periodname

SELECT SUM(c.creditlimit) FROM customer c JOIN (SELECT entity, COUNT(*) n FROM transaction GROUP BY entity) g ON g.entity = c.id

SELECT SUM(g.v) FROM (SELECT c.id, c.entityid, SUM(t.foreigntotal) v FROM customer c JOIN transaction t ON t.entity = c.id WHERE t.type = 'CustInvc' AND t.currency = 1 GROUP BY c.id, c.entityid) g JOIN customer c ON c.id = g.id

SELECT SUM(t.foreigntotal) FROM transaction t JOIN transaction y ON y.entity = t.entity AND y.type = 'CustPymt' WHERE t.type = 'CustInvc' AND t.currency = 1 -- want
