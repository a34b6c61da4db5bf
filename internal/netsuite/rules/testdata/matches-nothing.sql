SELECT amount FROM transactionaccountingline WHERE account = 6200 -- want

SELECT id FROM transaction WHERE postingperiod IN (2025, 2026) -- want

SELECT id FROM transaction WHERE postingperiod = 118 -- want

SELECT id FROM accountingperiod WHERE periodname = 'November 2026' -- want

SELECT SUM(t.foreigntotal) FROM transaction t JOIN accountingperiod p ON p.id = t.postingperiod WHERE p.periodname = 'FY 2026' AND t.type = 'CustInvc' AND t.currency = 1 -- want

SELECT SUM(foreigntotal) FROM transaction WHERE type = 'SalesOrd' AND posting = 'T' AND currency = 1 -- want

SELECT COUNT(*) FROM transaction WHERE type = 'CustInvc' AND type = 'CustCred' -- want

SELECT SUM(foreigntotal) FROM transaction WHERE type = 'Journal' AND currency = 1 -- want

SELECT COUNT(*) FROM transaction WHERE trandate BETWEEN TO_DATE('2026-12-31', 'YYYY-MM-DD') AND TO_DATE('2026-01-01', 'YYYY-MM-DD') -- want

SELECT id FROM account WHERE acctnumber IN ('6200', '6299')

SELECT COUNT(*) FROM transaction WHERE type IN ('SalesOrd', 'CustInvc') AND posting = 'T' AND postingperiod = 134

SELECT id FROM transaction WHERE id = 2026 AND entity = 6200

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = -1 -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Expense' AND a.accttype = 'COGS' -- want

SELECT id FROM transaction WHERE TO_CHAR(trandate, 'YYYY-MM') = '2026-1' -- want

SELECT SUM(k.foreignamount) FROM nexttransactionlink k JOIN transaction t ON t.id = k.previousdoc JOIN transaction y ON y.id = k.nextdoc WHERE t.type = 'CustInvc' AND y.type = 'CustPymt'

SELECT COUNT(*) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND tl.mainline = 'T' AND tl.item = 7 -- want

SELECT SUM(CASE WHEN x.accountingperiod = 120 THEN x.amount ELSE 0 END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND x.accountingperiod IN (121, 122) -- want

SELECT SUM(CASE WHEN x.accountingperiod = 121 THEN x.amount ELSE 0 END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND x.accountingperiod IN (121, 122)

SELECT SUM(CASE WHEN a.accttype = 'COGS' THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' -- want

SELECT SUM(CASE WHEN a.accttype = 'Income' THEN -x.amount ELSE x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense'

SELECT SUM(CASE WHEN p.startdate < TO_DATE('2001-01-01', 'YYYY-MM-DD') THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND p.enddate <= TO_DATE('2026-03-31', 'YYYY-MM-DD')

SELECT SUM(CASE WHEN type = 'CustCred' THEN total END) FROM transaction WHERE type = 'CustInvc' -- want

SELECT SUM(CASE WHEN trandate < TO_DATE('2026-01-01', 'YYYY-MM-DD') THEN total END) FROM transaction WHERE type = 'CustInvc' AND trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD') -- want

SELECT SUM(CASE WHEN trandate < TO_DATE('2026-01-01', 'YYYY-MM-DD') THEN total END) FROM transaction WHERE type = 'CustInvc' AND trandate >= TO_DATE('2025-01-01', 'YYYY-MM-DD')

SELECT COUNT(t.entity) FROM vendor v LEFT JOIN transaction t ON t.entity = v.id WHERE t.id IS NULL -- want

SELECT COUNT(v.id), COUNT(*) FROM vendor v LEFT JOIN transaction t ON t.entity = v.id WHERE t.id IS NULL
