SELECT SUM(tal.amount) <ledger> JOIN department d ON d.id = tl.department WHERE <posted> AND tl.subsidiary = 2 AND a.id = 11 AND t.trandate BETWEEN TO_DATE('2026-01-01', 'YYYY-MM-DD') AND TO_DATE('2026-11-30', 'YYYY-MM-DD') GROUP BY d.name
SELECT -SUM(tal.amount) <ledger> WHERE <posted> AND tl.subsidiary = 1 AND a.accttype = 'AcctPay' AND t.postingperiod <= 132
SELECT -SUM(tal.amount) <ledger> WHERE <posted> AND tl.subsidiary = 1 AND a.accttype = 'AcctPay' AND t.type = 'VendBill' AND t.status = 'A' AND t.trandate < TO_DATE('2026-11-01', 'YYYY-MM-DD')
SELECT SUM(ABS(tal.amount)) <ledger> WHERE <posted> AND tl.subsidiary = 2 AND a.accttype = 'Income' AND EXTRACT(YEAR FROM t.trandate) = 2026
SELECT SUM(ABS(tal.amount)) <ledger> WHERE <posted> AND tl.subsidiary = 2 AND a.accttype = 'Income' AND EXTRACT(YEAR FROM t.trandate) = 2026 AND t.entity = 7
SELECT SUM(tal.debit) <ledger> WHERE tal.posting = 'T' AND tal.accountingbook = 2 AND tl.subsidiary = 1 AND a.accttype = 'Expense'
SELECT currency, SUM(foreignamountunpaid) FROM transaction WHERE type = 'VendBill' GROUP BY currency
SELECT -SUM(tl.foreignamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND t.currency = 2 AND tl.mainline = 'F'
SELECT COUNT(*) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'Journal' AND t.createddate >= TO_DATE('2026-12-01', 'YYYY-MM-DD')
SELECT * FROM (SELECT SUM(total) FROM budgets WHERE subsidiary = 2 AND category = 1 AND year = 118)
SELECT SUM(BUILTIN.CURRENCY_CONVERT(foreigntotal, 1)) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND postingperiod = 134
SELECT tranid, foreigntotal FROM transaction
SELECT SUM(CASE WHEN TRUNC(SYSDATE) - g.transactiondate > 45 THEN g.openbalance END) FROM accountspayableaging g WHERE g.accountingbook = 1 AND g.subsidiary = 1 AND g.transactiontype = 'VendBill'
SELECT SUM(CASE WHEN g.duedate - SYSDATE > 45 THEN g.openbalance END) FROM accountspayableaging g WHERE g.accountingbook = 1 AND g.subsidiary = 1 AND g.openbalance > 0
SELECT SUM(openbalance) FROM accountspayableaging WHERE subsidiary = 2
SELECT SUM(b.total) / 12 FROM budgets b WHERE b.subsidiary = 1 AND b.category = 1 AND b.year = 118
SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN account a ON a.id = b.account WHERE b.subsidiary = 1 AND b.year = 118 AND a.accttype = 'COGS'
SELECT SUM(t.foreigntotal) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'VendBill' AND tl.subsidiary = 2 AND t.postingperiod = 121
SELECT COUNT(*) FROM vendor v WHERE NOT EXISTS (SELECT 1 FROM transaction t WHERE t.entity = v.id AND t.postingperiod = 121)
SELECT COUNT(DISTINCT v.id) FROM vendor v JOIN transaction t ON t.entity = v.id WHERE t.type = 'VendBill'
SELECT k, d, (v - LAG(v, 12) OVER (PARTITION BY k ORDER BY d)) / v FROM (SELECT x.department AS k, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY x.department, p.startdate)
SELECT k, d, AVG(v) OVER (PARTITION BY k ORDER BY d ROWS 3 PRECEDING) FROM (SELECT x.department AS k, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY x.department, p.startdate)
SELECT a.fullname, SUM(x.amount) AS spent FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND x.accountingperiod IN (120, 122) GROUP BY a.fullname ORDER BY spent FETCH FIRST 3 ROWS ONLY
SELECT SUM(CASE WHEN a.accttype = 'Expense' THEN x.amount END) / SUM(CASE WHEN a.accttype = 'COGS' THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND x.accountingperiod = 121
SELECT SUM(tal.amount) <ledger> WHERE <posted> AND tl.subsidiary = 1 AND a.accttype = 'Expense' AND tal.amount > 500 AND t.trandate > SYSDATE - 90
SELECT COUNT(*) FROM (SELECT entity FROM transaction WHERE type = 'CustInvc' AND posting = 'T' AND total > 900 GROUP BY entity, currency HAVING SUM(total) > 2000)
SELECT COUNT(DISTINCT v.id) FROM vendor v JOIN transaction t ON t.entity = v.id WHERE t.type = 'VendBill' AND t.postingperiod <> 121
SELECT SUM(tal.amount) <ledger> WHERE <posted> AND tl.subsidiary = 1 AND a.accttype = 'Expense' AND t.postingperiod NOT IN (120, 121)
SELECT SUM(tal.credit) <ledger> WHERE <posted> AND tl.subsidiary = 1 AND a.accttype = 'Bank' AND t.postingperiod IN (120, 121)
