SELECT SUM(x.amount) AS closing_cash FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') -- want

SELECT SUM(x.amount) AS closing_cash FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank'

SELECT SUM(x.amount) AS balance_change FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD')

SELECT SUM(x.amount) AS sales FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') -- want

SELECT -SUM(x.amount) AS sales FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD')

SELECT SUM(x.amount) AS profit FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype IN ('Income', 'COGS') AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') -- want

SELECT -SUM(x.amount) AS equity FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Equity' -- want

SELECT -SUM(x.amount) AS equity FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype IN ('Equity', 'Income', 'COGS', 'Expense', 'OthIncome', 'OthExpense')

SELECT -SUM(x.amount) AS sales_usd FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' -- want

SELECT -SUM(x.amount) AS sales_gbp FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income'

SELECT -SUM(x.amount) AS sales_ytd FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' AND p.id <= 125 -- want

SELECT -SUM(x.amount) AS sales_ytd FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Income' AND p.id BETWEEN 120 AND 125

SELECT -SUM(x.amount) AS net_income FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype IN ('Income', 'COGS', 'Expense') -- want

SELECT -SUM(x.amount) AS operating_result FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype IN ('Income', 'COGS', 'Expense')

SELECT SUM(credit) AS net_fees FROM transactionaccountingline WHERE account = 11 -- want

SELECT SUM(openbalance) AS overdue FROM accountspayableaging WHERE accountingbook = 1 AND subsidiary = 1 -- want

SELECT SUM(openbalance) AS overdue FROM accountspayableaging WHERE accountingbook = 1 AND subsidiary = 1 AND duedate < SYSDATE

SELECT t.type, SUM(tl.quantity) AS units FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' GROUP BY t.type

SELECT SUM(foreignamountunpaid) AS past_due FROM transaction WHERE type = 'VendBill' AND currency = 1 AND duedate - TRUNC(SYSDATE) > 30 -- want

SELECT SUM(foreignamountunpaid) AS past_due FROM transaction WHERE type = 'VendBill' AND currency = 1 AND TRUNC(SYSDATE) - duedate > 30

SELECT SUM(foreignamountunpaid) AS past_due FROM transaction WHERE type = 'VendBill' AND currency = 1 AND duedate - SYSDATE < 0

SELECT SUM(foreignamountunpaid) AS not_overdue FROM transaction WHERE type = 'VendBill' AND currency = 1 AND duedate - SYSDATE >= 0
