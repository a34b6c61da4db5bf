SELECT id FROM accountingperiod WHERE '01-OCT-26' < startdate -- want

SELECT id FROM transaction WHERE createddate IN ('2026-03-01 08:30:00') -- want

SELECT trandate FROM (SELECT TO_CHAR(trandate, 'YYYY-MM-DD') AS trandate FROM transaction) WHERE trandate = '2026-03-01'

SELECT id FROM transaction WHERE memo = '2026-03-01' AND custbody_mandate = 'signed'

SELECT id FROM transaction WHERE trandate LIKE '2026-03%' -- want

SELECT id FROM transaction WHERE TO_CHAR(trandate, 'YYYY-MM-DD') LIKE '2026-03%'
