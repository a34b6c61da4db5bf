SELECT SUM(CASE WHEN a.accttype = 'Income' THEN tal.amount END) - SUM(CASE WHEN a.accttype = 'COGS' THEN tal.amount END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 -- want

SELECT SUM(CASE WHEN a.accttype = 'Income' THEN -tal.amount ELSE tal.amount END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype IN ('Income', 'Expense') -- want

SELECT SUM(tal.amount) - (SELECT SUM(total) FROM budgets WHERE subsidiary = 1 AND category = 1) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income' -- want

SELECT tl.item, SUM(tl.quantity) n FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' GROUP BY tl.item ORDER BY n DESC FETCH FIRST 3 ROWS ONLY -- want

SELECT t.entity FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income' GROUP BY t.entity HAVING SUM(tal.amount) > 1000 -- want

SELECT a.accttype, SUM(CASE WHEN a.accttype = 'Income' THEN -tal.amount ELSE tal.amount END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype IN ('Income', 'Expense') GROUP BY a.accttype

SELECT -SUM(CASE WHEN a.accttype = 'Income' THEN tal.amount END) - SUM(CASE WHEN a.accttype = 'COGS' THEN tal.amount END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1

SELECT -SUM(tal.amount) - (SELECT SUM(total) FROM budgets WHERE subsidiary = 1 AND category = 1) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income'

SELECT SUM(CASE WHEN type = 'CustCred' THEN -ABS(foreigntotal) ELSE foreigntotal END) FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1

SELECT t.entity, -SUM(tal.amount) n FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Income' GROUP BY t.entity ORDER BY n DESC FETCH FIRST 3 ROWS ONLY

SELECT SUM(CASE WHEN a.acctnumber = '1510' THEN x.amount ELSE -x.amount END) FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.acctnumber IN ('1510', '1590') -- want
