SELECT COUNT(DISTINCT CASE WHEN type = 'CustInvc' THEN entity ELSE 0 END) FROM transaction -- want

SELECT COUNT(DECODE(type, 'CustInvc', 1, 0)) FROM transaction -- want

SELECT AVG(CASE WHEN currency = 1 THEN foreigntotal ELSE 0 END) FROM transaction -- want

SELECT SUM(CASE WHEN type = 'CustInvc' THEN 1 ELSE 0 END), AVG(CASE WHEN type = 'CustInvc' THEN 1 ELSE 0 END) FROM transaction

SELECT COUNT(CASE WHEN type = 'CustInvc' THEN NULL ELSE 0 END) FROM transaction
