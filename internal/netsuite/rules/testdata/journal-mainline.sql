SELECT t.id, tl.memo FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'Journal' AND tl.mainline = 'F' -- want

SELECT t.id FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.recordtype IN ('journalentry', 'invoice') AND tl.mainline <> 'T' -- want

SELECT COUNT(*) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'Journal' -- want

SELECT SUM(tal.amount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id WHERE tal.posting = 'T' AND tl.mainline = 'F' AND tal.account = 54 -- want

SELECT SUM(g.credit) FROM transactionaccountingline g JOIN transactionline m ON m.transaction = g.transaction AND m.mainline = 'T' WHERE m.subsidiary = 1 -- want

SELECT SUM(g.credit) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' JOIN transactionaccountingline g ON g.transaction = t.id WHERE t.type = 'Journal' -- want

SELECT SUM(tal.amount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id WHERE tal.posting = 'T' AND (tl.mainline = 'F' OR t.type = 'Journal') AND tal.account = 54

SELECT SUM(tal.amount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id WHERE tal.posting = 'T' AND tl.mainline = 'F' AND t.type = 'CustInvc'

SELECT SUM(tal.amount) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id WHERE tal.posting = 'T' AND tl.mainline = 'F' AND tl.item = 7

SELECT SUM(tal.debit) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id JOIN transactionaccountingline tal ON tal.transaction = t.id AND tal.transactionline = tl.id WHERE tal.posting = 'T' AND tl.mainline = 'T' AND t.type = 'Journal'

SELECT COUNT(DISTINCT t.id) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'Journal'

SELECT COUNT(*) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' AND tl.linesequencenumber = 0 WHERE t.type = 'Journal'

SELECT t.id FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type <> 'Journal' AND tl.mainline = 'F'
