SELECT id FROM customer WHERE TO_DATE(?, 'MM/DD/YYYY') >= datecreated -- want

SELECT id FROM customer WHERE datecreated <= TO_DATE('2026-01-01 23:59:59', 'YYYY-MM-DD HH24:MI:SS')

SELECT id FROM customer WHERE TRUNC(datecreated) = TO_DATE('2026-01-01', 'YYYY-MM-DD') OR datecreated >= TO_DATE('2026-01-01', 'YYYY-MM-DD')
