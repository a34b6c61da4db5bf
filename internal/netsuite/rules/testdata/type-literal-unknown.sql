SELECT id FROM transaction WHERE type = 'JOURNAL' -- want

SELECT id FROM transaction WHERE type = 'CustInvoice' -- want

SELECT id FROM transaction WHERE type LIKE 'Cust%' AND type = ?

SELECT id FROM transaction WHERE type <> 'PEJrnl'
