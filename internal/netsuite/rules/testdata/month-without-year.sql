SELECT COUNT(*) FROM transaction t JOIN accountingperiod p ON p.id = t.postingperiod WHERE p.periodname LIKE 'Nov%' -- want

SELECT COUNT(*) FROM transaction GROUP BY TO_CHAR(trandate, 'MM') -- want

SELECT COUNT(*) FROM transaction WHERE EXTRACT(MONTH FROM trandate) = 11 AND EXTRACT(YEAR FROM trandate) = 2026

SELECT COUNT(*) FROM transaction WHERE TO_CHAR(trandate, 'MM') = '11' GROUP BY EXTRACT(YEAR FROM trandate)

SELECT COUNT(*) FROM transaction WHERE trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD') GROUP BY TO_CHAR(trandate, 'MM')
