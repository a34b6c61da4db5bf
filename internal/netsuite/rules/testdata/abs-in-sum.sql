SELECT SUM(ABS(foreigntotal)) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1 -- want

SELECT SUM(v) FROM (SELECT ABS(amount) v FROM accountperiodactivity WHERE subsidiary = 1 AND accountingbook = 1) -- want

SELECT SUM(ABS(foreigntotal)) FROM transaction WHERE type = 'VendBill' AND currency = 1

SELECT type, SUM(ABS(foreigntotal)) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1 GROUP BY type

SELECT ABS(SUM(tal.amount)), SUM(ABS(tal.amount)) / 2 FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1

SELECT SUM(ABS(tal.amount)) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND tal.amount < 0
