SELECT d, SUM(v) OVER (ORDER BY d) AS cash FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate) -- want

SELECT d, SUM(v) OVER (ORDER BY d) AS ytd_flow FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate)

SELECT d, SUM(v) OVER (ORDER BY d) AS spent FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate)

SELECT * FROM (SELECT d, SUM(v) OVER (ORDER BY d) AS cash FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' GROUP BY p.startdate)) WHERE d >= TO_DATE('2026-04-01', 'YYYY-MM-DD')

SELECT d, SUM(v) OVER (ORDER BY d DESC) AS cash FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' GROUP BY p.startdate) -- want

SELECT d, LEAD(v) OVER (ORDER BY d) AS prior_month FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY p.startdate) -- want

SELECT d, LEAD(v) OVER (ORDER BY d DESC) AS prior_month FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY p.startdate)

SELECT d, v - LAG(v, 1, 0) OVER (ORDER BY d) AS growth FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate) -- want

SELECT d, v - LAG(v) OVER (ORDER BY d) AS growth FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate)

SELECT * FROM (SELECT d, v - LAG(v, 1, 0) OVER (ORDER BY d) AS growth FROM (SELECT p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' AND p.startdate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') GROUP BY p.startdate)) WHERE d >= TO_DATE('2026-05-01', 'YYYY-MM-DD')

SELECT k, d, LAG(v) OVER (ORDER BY d) FROM (SELECT x.department AS k, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY x.department, p.startdate) -- want

SELECT k, d, LAG(v) OVER (PARTITION BY k ORDER BY d) FROM (SELECT x.department AS k, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY x.department, p.startdate)

SELECT k, d, SUM(v) OVER (PARTITION BY d ORDER BY d) FROM (SELECT x.department AS k, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY x.department, p.startdate) -- want

SELECT v - LAG(v) OVER (ORDER BY d) FROM (SELECT p.periodname AS n, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY p.periodname, p.startdate) WHERE n = 'Mar 2026' -- want

SELECT c FROM (SELECT n, v - LAG(v) OVER (ORDER BY d) AS c FROM (SELECT p.periodname AS n, p.startdate AS d, SUM(x.amount) AS v FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Expense' GROUP BY p.periodname, p.startdate)) WHERE n = 'Mar 2026'
