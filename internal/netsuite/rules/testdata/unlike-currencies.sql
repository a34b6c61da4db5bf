SELECT tranid, total - foreignamountpaid FROM transaction WHERE type = 'CustInvc' -- want

SELECT id FROM transaction WHERE foreignamountpaid < total -- want

SELECT (SELECT SUM(total) FROM budgets WHERE subsidiary = 2 AND category = 1) - SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 -- want

SELECT SUM(v) FROM (SELECT tal.amount v FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 UNION ALL SELECT tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 2) -- want

SELECT SUM(CASE WHEN currency = 1 THEN foreigntotal END) + SUM(CASE WHEN currency = 2 THEN foreigntotal END) FROM transaction WHERE type = 'CustInvc' -- want

SELECT side, SUM(v) FROM (SELECT 'US' side, tal.amount v FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 UNION ALL SELECT 'UK', tal.amount FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 2) GROUP BY side

SELECT total - foreignamountpaid * exchangerate, total / foreigntotal FROM transaction WHERE type = 'CustInvc'

SELECT tal.amount - tl.foreignamount FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tl.subsidiary = 1 AND t.currency = 1

SELECT total - foreignamountpaid FROM transaction WHERE exchangerate = 1

SELECT tranid FROM transaction WHERE type = 'CustInvc' ORDER BY foreigntotal DESC FETCH FIRST 5 ROWS ONLY -- want

SELECT currency, MAX(foreigntotal) FROM transaction WHERE type = 'CustInvc' GROUP BY currency
