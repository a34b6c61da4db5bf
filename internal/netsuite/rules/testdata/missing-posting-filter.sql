SELECT posting, SUM(NVL(credit, 0)) FROM transactionaccountingline WHERE transaction IN (1, 2) -- want

SELECT posting, SUM(amount) FROM transactionaccountingline GROUP BY posting

SELECT SUM(CASE WHEN posting = 'T' THEN amount END) FROM transactionaccountingline

SELECT SUM(amount) FROM transactionaccountingline WHERE transaction IN (SELECT id FROM transaction WHERE posting = 'T')

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction WHERE t.id = ?

SELECT SUM(netamount) FROM transactionaccountingline -- want

SELECT SUM(amount) FROM accountperiodactivity

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction WHERE t.type = 'PurchOrd'

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction WHERE t.type = 'Journal' AND t.approvalstatus = 1

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction WHERE t.type IN ('SalesOrd', 'CustInvc') -- want
