SELECT COUNT(*) FROM customer WHERE custentity_tier NOT IN ('Gold') -- want

SELECT SUM(foreigntotal) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND UPPER(memo) NOT LIKE '%TEST%' -- want

SELECT COUNT(*) FROM transaction WHERE NOT (entity = 7) -- want

SELECT COUNT(*) FROM transaction WHERE type = 'CustInvc' AND entity <> 7

SELECT COUNT(*) FROM transactionline WHERE NVL(department, 0) <> 2 AND subsidiary <> 4

SELECT COUNT(*) FROM transactionline WHERE department <> 2 AND department IS NOT NULL

SELECT id FROM transactionline WHERE department <> 2
