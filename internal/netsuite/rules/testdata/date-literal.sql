SELECT TIMESTAMP '2026-03-01 08:00:00.5' FROM dual -- want

SELECT DATE '3/1/2026' FROM dual -- want

SELECT date, n.timestamp FROM systemnote n WHERE date > TO_DATE('2026-01-01', 'YYYY-MM-DD')
