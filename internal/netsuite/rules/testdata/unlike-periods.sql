SELECT (SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND x.accountingperiod = 125) - (SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 2 AND b.category = 1 AND b.year = 118) FROM dual -- want

SELECT (SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND x.accountingperiod = 125) - (SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 2 AND b.category = 1 AND m.period = 125) FROM dual

SELECT (SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND x.accountingperiod IN (120, 121)) - (SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 2 AND b.category = 1 AND b.year = 118) FROM dual

SELECT (SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND x.accountingperiod IN (120, 121)) - (SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 2 AND b.category = 1 AND m.period = 120) FROM dual -- want

SELECT SUM(CASE WHEN a.accttype = 'AcctPay' THEN x.amount END) / SUM(CASE WHEN a.accttype = 'COGS' THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') -- want

SELECT SUM(CASE WHEN a.accttype = 'AcctPay' THEN x.amount END) / SUM(CASE WHEN a.accttype = 'COGS' THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 -- want

SELECT SUM(CASE WHEN a.accttype = 'Expense' THEN x.amount END) / SUM(CASE WHEN a.accttype = 'COGS' THEN x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD')
