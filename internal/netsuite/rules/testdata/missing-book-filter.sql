SELECT SUM(amount) FROM transactionaccountingline WHERE transaction = 4 -- want

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN accountingbook b ON b.id = tal.accountingbook WHERE b.isprimary = 'T'
