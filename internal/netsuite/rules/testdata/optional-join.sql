SELECT NVL(d.name, 'None'), SUM(tl.quantity) FROM transactionline tl JOIN department d ON d.id = tl.department GROUP BY NVL(d.name, 'None') -- want

SELECT d.name, SUM(tl.quantity) FROM transactionline tl JOIN department d ON d.id = tl.department GROUP BY d.name

SELECT SUM(tl.quantity) FROM transactionline tl JOIN department d ON d.id = tl.department WHERE d.name = 'Sales'

SELECT SUM(tl.quantity) FROM transactionline tl JOIN subsidiary s ON s.id = tl.subsidiary

SELECT SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN customer c ON c.id = t.entity WHERE a.accttype = 'Income' -- want

SELECT c.entityid, SUM(tal.amount) FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account JOIN customer c ON c.id = t.entity WHERE a.accttype = 'Income' GROUP BY c.entityid
