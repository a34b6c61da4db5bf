SELECT total * exchangerate FROM transaction -- want

SELECT foreigntotal / exchangerate FROM transaction -- want

SELECT BUILTIN.CURRENCY_CONVERT(foreigntotal, 1) * exchangerate FROM transaction -- want

SELECT SUM(BUILTIN.CONSOLIDATE(tal.amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Bank' -- want

SELECT SUM(tal.amount * r.currentrate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Income' -- want

SELECT SUM(tal.amount * r.currentrate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = 134 AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Bank'

SELECT SUM(tal.amount * CASE WHEN a.accttype = 'Income' THEN r.averagerate ELSE r.historicalrate END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype IN ('Income', 'Equity')

SELECT SUM(BUILTIN.CONSOLIDATE(tal.amount, 'INCOME', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Income'

SELECT foreigntotal * exchangerate, total / exchangerate FROM transaction
