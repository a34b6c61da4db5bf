SELECT SUM(tl.quantity) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id, transactionline tl WHERE tl.department = b.department -- want

SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN account a ON a.id = b.account

SELECT SUM(b.total) FROM budgets b WHERE EXISTS (SELECT 1 FROM transactionaccountingline tal WHERE tal.account = b.account)

SELECT SUM(b.total) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 1 -- want

SELECT SUM(b.total) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE m.period = 7

SELECT p.periodname, SUM(b.total) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN accountingperiod p ON p.id = m.period GROUP BY p.periodname

SELECT b.id, MAX(b.total), SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id GROUP BY b.id

SELECT SUM(b.total) FROM budgets b JOIN accountperiodactivity p ON p.account = b.account -- want
