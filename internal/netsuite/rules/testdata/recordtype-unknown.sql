SELECT id FROM transaction WHERE recordtype = 'Invoice' -- want

SELECT id FROM transaction WHERE recordtype = 'customtransaction_accrual'
