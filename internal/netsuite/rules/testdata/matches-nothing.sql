SELECT amount FROM transactionaccountingline WHERE account = 6200 -- want

SELECT id FROM transaction WHERE postingperiod IN (2025, 2026) -- want

SELECT id FROM transaction WHERE postingperiod = 118 -- want

SELECT id FROM accountingperiod WHERE periodname = 'November 2026' -- want

SELECT SUM(t.foreigntotal) FROM transaction t JOIN accountingperiod p ON p.id = t.postingperiod WHERE p.periodname = 'FY 2026' AND t.type = 'CustInvc' AND t.currency = 1 -- want

SELECT SUM(foreigntotal) FROM transaction WHERE type = 'SalesOrd' AND posting = 'T' AND currency = 1 -- want

SELECT COUNT(*) FROM transaction WHERE type = 'CustInvc' AND type = 'CustCred' -- want

SELECT SUM(foreigntotal) FROM transaction WHERE type = 'Journal' AND currency = 1 -- want

SELECT COUNT(*) FROM transaction WHERE trandate BETWEEN TO_DATE('2026-12-31', 'YYYY-MM-DD') AND TO_DATE('2026-01-01', 'YYYY-MM-DD') -- want

SELECT id FROM account WHERE acctnumber IN ('6200', '6299')

SELECT COUNT(*) FROM transaction WHERE type IN ('SalesOrd', 'CustInvc') AND posting = 'T' AND postingperiod = 134

SELECT id FROM transaction WHERE id = 2026 AND entity = 6200
