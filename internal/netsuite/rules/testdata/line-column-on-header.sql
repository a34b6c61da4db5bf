SELECT t.item FROM transaction t JOIN transactionline tl ON tl.transaction = t.id -- want

SELECT item FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE mainline = 'F'
