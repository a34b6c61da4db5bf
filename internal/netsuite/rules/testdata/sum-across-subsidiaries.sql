SELECT t.currency, SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction GROUP BY t.currency -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 2

SELECT s.name, SUM(tal.amount) FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN subsidiary s ON s.id = tl.subsidiary GROUP BY s.name

SELECT SUM(BUILTIN.CONSOLIDATE(amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, 4, 'DEFAULT')) FROM transactionaccountingline

SELECT SUM(ar.openbalance) FROM AccountsReceivableAging ar -- want

SELECT entity, SUM(openbalance) FROM accountspayableaging GROUP BY entity -- want

SELECT SUM(p.amount) FROM AccountPeriodActivity p WHERE p.account = 54 -- want

SELECT SUM(amountunpaid) FROM transactionaccountingline -- want

SELECT SUM(netamount) FROM transactionaccountingline -- want

SELECT SUM(amount) FROM nexttransactionaccountinglinelink -- want

SELECT SUM(total) FROM transaction WHERE type = 'CustInvc' AND currency = 1 -- want

SELECT SUM(foreigntotal * exchangerate) FROM transaction WHERE type = 'CustInvc' -- want

SELECT SUM(amount) FROM transactionline WHERE mainline = 'F' -- want

SELECT SUM(total) FROM budgets -- want

SELECT SUM(openbalance) FROM accountspayableaging WHERE subsidiary = 2

SELECT BUILTIN.DF(subsidiarybookcurrency), SUM(openbalance) FROM accountsreceivableaging GROUP BY BUILTIN.DF(subsidiarybookcurrency)

SELECT s.name, SUM(p.amount) FROM accountperiodactivity p JOIN subsidiary s ON s.id = p.subsidiary GROUP BY s.name

SELECT SUM(t.total) FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.linesequencenumber = 0 WHERE tl.subsidiary = 1

SELECT SUM(t.total) FROM transaction t WHERE EXISTS (SELECT 1 FROM transactionline l WHERE l.transaction = t.id AND l.subsidiary = 1)

SELECT SUM(amount) FROM previoustransactionaccountinglinelink WHERE nextdoc = 7

SELECT SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id WHERE b.subsidiary = 1

SELECT SUM(SUM(amount)) OVER (ORDER BY accountingperiod) FROM accountperiodactivity GROUP BY subsidiary, accountingperiod -- want

SELECT SUM(SUM(amount)) OVER (PARTITION BY subsidiary ORDER BY accountingperiod) FROM accountperiodactivity GROUP BY subsidiary, accountingperiod

SELECT SUM(tal.amount) FROM transactionaccountingline tal WHERE EXISTS (SELECT 1 FROM transactionline tl WHERE tl.transaction = tal.transaction AND tl.id = tal.transactionline AND tl.subsidiary = 3)
