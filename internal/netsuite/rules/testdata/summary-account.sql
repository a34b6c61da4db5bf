SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.fullname = 'Fixed Assets' -- want

SELECT total FROM budgets WHERE account IN (11, 14) -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.fullname LIKE 'Fixed Assets%'

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND (a.id = 14 OR a.parent = 14)

SELECT acctnumber FROM account WHERE id = 14
