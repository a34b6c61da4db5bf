SELECT SUM(amount) FROM transactionline WHERE transaction = 4 -- want

SELECT SUM(tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.id IN (SELECT transaction FROM transactionline WHERE item = 4) -- want

SELECT SUM(v) FROM (SELECT netamount v, mainline FROM transactionline) -- want

SELECT tl.item, SUM(tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id GROUP BY tl.item

SELECT SUM(CASE WHEN mainline = 'F' THEN netamount END) FROM transactionline

SELECT SUM(tl.netamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN item i ON i.id = tl.item

SELECT SUM(v) FROM (SELECT netamount v FROM transactionline WHERE itemtype = 'InvtPart')

SELECT SUM(CASE WHEN netamount > 0 THEN 1 END), SUM(quantity) FROM transactionline

SELECT SUM(tl.foreignamount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'Journal' AND tl.mainline = 'T' -- want

SELECT SUM(ABS(foreignamount)) / 2 FROM transactionline

SELECT SUM(0.5 * ABS(foreignamount)) FROM transactionline

SELECT SUM(foreignamount) FROM transactionline WHERE foreignamount > 0

SELECT SUM(CASE WHEN foreignamount < 0 THEN -foreignamount END) FROM transactionline

SELECT SUM(debitforeignamount) FROM transactionline

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND t.type = 'CustInvc' -- want

SELECT SUM(foreignamount) FROM transactionline WHERE taxline = 'F' -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND t.type = 'CustInvc' GROUP BY a.acctnumber

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND t.type = 'VendBill' AND tl.taxline = 'F' -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND t.type = 'VendBill' AND tl.taxline = 'T'

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND t.type = 'VendBill' AND tl.taxline = 'F' AND tl.mainline = 'F'
