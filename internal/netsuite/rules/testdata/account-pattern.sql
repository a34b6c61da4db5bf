SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND (a.fullname LIKE '%utilities%' OR a.acctnumber = '6410') -- want

SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND LOWER(a.fullname) LIKE '%utilities%'

SELECT SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND LOWER(a.fullname) LIKE '%depreciation%' -- want

SELECT a.fullname, SUM(x.amount) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.fullname LIKE '%Depreciation%' GROUP BY a.fullname
