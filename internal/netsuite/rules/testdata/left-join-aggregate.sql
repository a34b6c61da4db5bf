SELECT SUM(tal.amount) FROM account a LEFT JOIN transactionaccountingline tal ON tal.account = a.id LEFT JOIN transaction t ON t.id = tal.transaction AND t.postingperiod IN (1, 2) -- want

SELECT AVG(tal.amount) FROM transactionaccountingline tal LEFT JOIN transaction t ON t.id = tal.transaction AND 2026 = EXTRACT(YEAR FROM t.trandate) -- want

SELECT SUM(tal.amount) FROM account a LEFT JOIN (transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction) ON tal.account = a.id AND t.trandate > TO_DATE('2026-01-01', 'YYYY-MM-DD')

SELECT SUM(t.total) FROM transaction t LEFT JOIN accountingperiod p ON t.trandate BETWEEN p.startdate AND p.enddate

SELECT COUNT(c.id), MAX(c.creditlimit) FROM customer c LEFT JOIN transaction t ON t.entity = c.id AND t.posting = 'T'

SELECT SUM(tal.amount) FROM transactionaccountingline tal LEFT JOIN account a ON a.id = tal.account AND a.accttype = 'Income' -- want

SELECT SUM(tal.amount * r.currentrate) FROM transactionaccountingline tal LEFT JOIN consolidatedexchangerate r ON r.accountingbook = tal.accountingbook AND r.postingperiod = 134
