SELECT total * exchangerate FROM transaction -- want

SELECT foreigntotal / exchangerate FROM transaction -- want

SELECT BUILTIN.CURRENCY_CONVERT(foreigntotal, 1) * exchangerate FROM transaction -- want

SELECT SUM(BUILTIN.CONSOLIDATE(tal.amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Bank' -- want

SELECT SUM(tal.amount * r.currentrate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Income' -- want

SELECT SUM(tal.amount * r.currentrate) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = 134 AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Bank'

SELECT SUM(tal.amount * CASE WHEN a.accttype = 'Income' THEN r.averagerate ELSE r.historicalrate END) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype IN ('Income', 'Equity')

SELECT SUM(BUILTIN.CONSOLIDATE(tal.amount, 'INCOME', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND a.accttype = 'Income'

SELECT foreigntotal * exchangerate, total / exchangerate FROM transaction

SELECT SUM(x.amount / r.averagerate) FROM accountperiodactivity x JOIN account a ON a.id = x.account LEFT JOIN consolidatedexchangerate r ON r.postingperiod = x.accountingperiod AND r.fromsubsidiary = x.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE x.accountingbook = 1 AND a.accttype = 'Expense' -- want

SELECT SUM(x.amount * COALESCE(r.averagerate, 1)) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN consolidatedexchangerate r ON r.postingperiod = x.accountingperiod AND r.fromsubsidiary = x.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE x.accountingbook = 1 AND a.accttype = 'Expense' -- want

SELECT SUM(x.amount * COALESCE(r.averagerate, 1)) FROM accountperiodactivity x JOIN account a ON a.id = x.account LEFT JOIN consolidatedexchangerate r ON r.postingperiod = x.accountingperiod AND r.fromsubsidiary = x.subsidiary AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE x.accountingbook = 1 AND a.accttype = 'Expense'

SELECT SUM(x.amount * r.averagerate) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN consolidatedexchangerate r ON r.postingperiod = x.accountingperiod AND r.tosubsidiary = x.subsidiary AND r.fromsubsidiary = 1 AND r.accountingbook = 1 WHERE x.accountingbook = 1 AND a.accttype = 'Expense' -- want

SELECT SUM(x.amount * c.exchangerate) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN subsidiary s ON s.id = x.subsidiary JOIN currency c ON c.id = s.currency WHERE x.accountingbook = 1 AND x.accountingperiod = 121 -- want

SELECT SUM(x.amount) * (SELECT MIN(r.currentrate) FROM consolidatedexchangerate r WHERE r.fromsubsidiary = 2 AND r.tosubsidiary = 1) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank' -- want

SELECT SUM(x.amount) * (SELECT MIN(r.currentrate) FROM consolidatedexchangerate r WHERE r.fromsubsidiary = 2 AND r.tosubsidiary = 1 AND r.postingperiod = 126) FROM accountperiodactivity x JOIN account a ON a.id = x.account JOIN accountingperiod p ON p.id = x.accountingperiod WHERE x.accountingbook = 1 AND x.subsidiary = 2 AND a.accttype = 'Bank'
