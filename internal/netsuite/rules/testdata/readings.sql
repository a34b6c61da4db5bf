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
