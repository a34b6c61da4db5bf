SELECT id FROM account WHERE accttype <> 'Revenue' -- want

SELECT id FROM account WHERE accttype = 'income' -- want

SELECT id FROM account WHERE UPPER(accttype) = 'INCOME' OR accttype LIKE 'Oth%'
