SELECT id FROM accountingperiod WHERE periodname BETWEEN 'Jan 2026' AND 'Mar 2026' -- want

SELECT id FROM transaction WHERE BUILTIN.DF(postingperiod) <= 'Oct 2026' -- want

SELECT SUM(n) OVER (ORDER BY m) FROM (SELECT TO_CHAR(trandate, 'Mon YYYY') m, COUNT(*) n FROM transaction GROUP BY TO_CHAR(trandate, 'Mon YYYY')) -- want

SELECT periodname FROM accountingperiod ORDER BY periodname DESC FETCH FIRST 1 ROWS ONLY -- want

SELECT id FROM transaction WHERE TO_CHAR(trandate, 'YYYY-MM') >= '2026-03' AND TO_CHAR(trandate, 'MM/YYYY') = '04/2026'

SELECT periodname FROM accountingperiod ORDER BY periodname
