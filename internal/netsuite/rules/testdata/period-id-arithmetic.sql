SELECT id FROM transaction WHERE postingperiod = (SELECT MAX(id) FROM accountingperiod) - 12 -- want

SELECT COUNT(id) - 1 FROM accountingperiod

SELECT startdate - 1 FROM accountingperiod
