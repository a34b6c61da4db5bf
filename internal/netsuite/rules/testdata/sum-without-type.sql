SELECT SUM(t.total) FROM transaction t JOIN customer c ON c.id = t.entity WHERE c.type = 'CustJob' -- want

SELECT SUM(CASE WHEN type = 'CustInvc' THEN total END), SUM(foreignamountunpaid) FROM transaction

SELECT SUM(total) FROM transaction WHERE recordtype LIKE 'vendor%'

SELECT id, SUM(total) FROM transaction GROUP BY id
