SELECT COUNT(CASE WHEN SYSDATE - duedate <= 45 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate BETWEEN 45 AND 90 THEN 1 END) FROM transaction -- want

SELECT COUNT(CASE WHEN SYSDATE - duedate < 0 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate > 0 THEN 1 END) FROM transaction -- want

SELECT COUNT(CASE WHEN trandate BETWEEN TO_DATE('2026-01-01', 'YYYY-MM-DD') AND TO_DATE('2026-04-01', 'YYYY-MM-DD') THEN 1 END), COUNT(CASE WHEN trandate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') THEN 1 END) FROM transaction -- want

SELECT CASE WHEN daysopen > 30 THEN 'late' WHEN daysopen > 90 THEN 'very late' END FROM transaction -- want

SELECT CASE WHEN daysopen < 30 THEN 'new' WHEN daysopen > 30 THEN 'old' END FROM transaction -- want

SELECT CASE WHEN daysopen <= 30 THEN 'new' WHEN daysopen BETWEEN 30 AND 60 THEN 'old' END FROM transaction

SELECT COUNT(CASE WHEN SYSDATE - duedate <= 45 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate > 45 THEN 1 END) FROM transaction

SELECT COUNT(CASE WHEN SYSDATE - duedate > 30 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate > 60 THEN 1 END) FROM transaction

SELECT COUNT(CASE WHEN SYSDATE - duedate < 0 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate = 0 THEN 1 END), COUNT(CASE WHEN SYSDATE - duedate > 0 THEN 1 END) FROM transaction

SELECT COUNT(CASE WHEN foreigntotal < 0 THEN 1 END), COUNT(CASE WHEN foreigntotal > 0 THEN 1 END) FROM transaction

SELECT COUNT(CASE WHEN type = 'CustInvc' AND daysopen <= 30 THEN 1 END), COUNT(CASE WHEN type = 'VendBill' AND daysopen >= 30 THEN 1 END) FROM transaction
