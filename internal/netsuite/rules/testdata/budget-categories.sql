SELECT SUM(total) FROM budgets WHERE subsidiary = 1 -- want

SELECT b.account, SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id GROUP BY b.account -- want

SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.category IN (1, 2) -- want

SELECT SUM(amount) FROM budgetsmachine WHERE period = 7 -- want

SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.category = 1

SELECT BUILTIN.DF(b.category), SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id GROUP BY BUILTIN.DF(b.category)

SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN budgetcategory c ON c.id = b.category WHERE c.name = 'Forecast'

SELECT SUM(CASE WHEN category = 2 THEN total END) FROM budgets

SELECT budget, SUM(amount) FROM budgetsmachine GROUP BY budget
