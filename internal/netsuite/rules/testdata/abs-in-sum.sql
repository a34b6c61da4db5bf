SELECT SUM(ABS(foreigntotal)) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1 -- want

SELECT SUM(v) FROM (SELECT ABS(amount) v FROM accountperiodactivity WHERE subsidiary = 1 AND accountingbook = 1) -- want

SELECT SUM(ABS(foreigntotal)) FROM transaction WHERE type = 'VendBill' AND currency = 1

SELECT type, SUM(ABS(foreigntotal)) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1 GROUP BY type

SELECT ABS(SUM(tal.amount)), SUM(ABS(tal.amount)) / 2 FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1

SELECT SUM(ABS(tal.amount)) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND tal.amount < 0

SELECT tl.item, SUM(ABS(tl.quantity)) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type IN ('VendBill', 'VendCred') GROUP BY tl.item -- want

SELECT tl.item, SUM(ABS(tl.quantity)) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type IN ('CustInvc', 'CashSale') GROUP BY tl.item

SELECT SUM(CASE WHEN t.type = 'CustCred' THEN -ABS(tl.quantity) ELSE ABS(tl.quantity) END) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type IN ('CustInvc', 'CustCred')

SELECT SUM(ABS(tl.quantity) * CASE WHEN t.type = 'CustCred' THEN -1 ELSE 1 END) FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type IN ('CustInvc', 'CustCred')
