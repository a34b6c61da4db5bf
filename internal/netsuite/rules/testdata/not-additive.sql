SELECT AVG(m) FROM (SELECT SUM(foreignamountpaid) / SUM(foreigntotal) * 100 m FROM transaction WHERE type = 'CustInvc' AND currency = 1 GROUP BY entity) -- want

SELECT SUM(v) FROM (SELECT SUM(foreigntotal) v FROM transaction WHERE type = 'CustInvc' AND currency = 1 GROUP BY ROLLUP(entity)) -- want

SELECT SUM(n) FROM (SELECT COUNT(DISTINCT entity) n FROM transaction GROUP BY postingperiod) -- want

SELECT SUM(b) FROM (SELECT SUM(foreigntotal) OVER (ORDER BY id) b FROM transaction WHERE type = 'CustInvc' AND currency = 1) -- want

SELECT SUM(n) FROM (SELECT COUNT(DISTINCT id) n FROM transaction GROUP BY postingperiod)

SELECT SUM(mean * n) / SUM(n) FROM (SELECT AVG(foreigntotal) mean, COUNT(*) n FROM transaction WHERE type = 'CustInvc' AND currency = 1 GROUP BY entity)

SELECT AVG(v) FROM (SELECT SUM(foreigntotal) v FROM transaction WHERE type = 'CustInvc' AND currency = 1 GROUP BY entity)

SELECT SUM(rate) FROM transactionline -- want

SELECT SUM(rate * quantity) FROM transactionline
