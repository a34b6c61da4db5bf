SELECT account, SUM(debit) - SUM(credit) FROM transactionaccountingline GROUP BY account -- want

SELECT dr - cr FROM (SELECT SUM(debit) dr, SUM(credit) cr FROM transactionaccountingline GROUP BY account) -- want

SELECT t.foreigntotal - k.paid FROM transaction t LEFT JOIN (SELECT previousdoc, SUM(foreignamount) paid FROM nexttransactionlink GROUP BY previousdoc) k ON k.previousdoc = t.id -- want

SELECT t.foreigntotal - (SELECT SUM(k.foreignamount) FROM nexttransactionlink k WHERE k.previousdoc = t.id) FROM transaction t -- want

SELECT entity, SUM(CASE WHEN postingperiod = 134 THEN foreigntotal END) - SUM(CASE WHEN postingperiod = 133 THEN foreigntotal END) FROM transaction GROUP BY entity -- want

SELECT SUM(debit) - SUM(credit) FROM transactionaccountingline

SELECT t.foreigntotal - NVL(k.paid, 0), COALESCE(t.foreigntotal - k.paid, t.foreigntotal) FROM transaction t LEFT JOIN (SELECT previousdoc, SUM(foreignamount) paid FROM nexttransactionlink GROUP BY previousdoc) k ON k.previousdoc = t.id

SELECT t.foreigntotal - k.paid FROM transaction t LEFT JOIN (SELECT previousdoc, SUM(foreignamount) paid FROM nexttransactionlink GROUP BY previousdoc) k ON k.previousdoc = t.id WHERE k.paid > 0

SELECT tl.foreignamount - t.foreigntotal FROM transactionline tl LEFT JOIN transaction t ON t.id = tl.transaction
