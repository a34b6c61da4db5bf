SELECT id FROM transaction WHERE recordtype = 'Deposit' -- want

SELECT id FROM transaction WHERE 'expreport' = recordtype -- want

SELECT id FROM systemnote WHERE recordtype = 'Journal'
