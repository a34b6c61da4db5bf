SELECT id FROM transactionline WHERE 0 = mainline -- want

SELECT id FROM accountingperiod WHERE closed IN ('T', 'maybe') -- want

SELECT id FROM item WHERE isinactive IS FALSE -- want

SELECT id FROM item WHERE isinactive = ? OR isinactive = 'F'

SELECT closed FROM (SELECT COUNT(*) AS closed FROM accountingperiod) WHERE closed = 0
