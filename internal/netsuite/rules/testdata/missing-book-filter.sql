SELECT SUM(amount) FROM transactionaccountingline WHERE transaction = 4 -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN accountingbook b ON b.id = tal.accountingbook WHERE b.isprimary = 'T'

SELECT SUM(openbalance) FROM accountsreceivableaging WHERE subsidiary = 1 -- want

SELECT SUM(transactionamounttransactioncurrency) FROM accountspayableaging -- want

SELECT SUM(amount) FROM accountperiodactivity -- want

SELECT SUM(paymentamountunused) FROM transactionaccountingline -- want

SELECT SUM(amount) FROM previoustransactionaccountinglinelink -- want

SELECT SUM(openbalance) FROM accountsreceivableaging WHERE accountingbook = 1

SELECT SUM(foreignamount) FROM nexttransactionlink

SELECT SUM(amount) FROM accountperiodactivity WHERE accountingbook IN (1, 2) -- want

SELECT SUM(amount) FROM accountperiodactivity WHERE accountingbook IN (SELECT id FROM accountingbook WHERE isprimary = 'T')
