SELECT t.id FROM transaction t LEFT JOIN customer c ON c.id = t.entity AND (postingperiod = ? OR postingperiod = 4) -- want

SELECT c.id FROM customer c LEFT JOIN transaction t ON c.id = t.entity AND trandate > TO_DATE('2026-01-01', 'YYYY-MM-DD')

SELECT t.id FROM transaction t LEFT JOIN customer c ON c.id = t.entity AND t.type = 'CustInvc'

SELECT COUNT(*) FROM transaction t LEFT JOIN customer c ON c.id = t.entity AND t.currency = 1 -- want
