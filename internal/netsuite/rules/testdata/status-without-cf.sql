SELECT id FROM transaction WHERE 'B' <> (status) -- want

SELECT id FROM job WHERE status = 'A'

SELECT id FROM transaction WHERE status = ? OR BUILTIN.DF(status) = 'Open'

SELECT id FROM transaction WHERE BUILTIN.CF(status) = 'A' -- want

SELECT id FROM transaction WHERE type = 'VendBill' AND status = 'Open' -- want

SELECT id FROM transaction WHERE type = 'VendBill' AND status IN ('A', 'D')
