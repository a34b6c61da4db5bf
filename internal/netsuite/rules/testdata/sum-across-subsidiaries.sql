SELECT t.currency, SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction GROUP BY t.currency -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 2

SELECT s.name, SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN subsidiary s ON s.id = tl.subsidiary GROUP BY s.name

SELECT SUM(BUILTIN.CONSOLIDATE(amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, 4, 'DEFAULT')) FROM transactionaccountingline
