SELECT t.tranid FROM transaction t WHERE t.type = 'VendBill' AND t.foreigntotal > 5000 -- want

SELECT id FROM transaction WHERE recordtype IN ('purchaseorder', 'invoice') AND 0 < NVL(foreigntotal, 0) -- want

SELECT id FROM transaction WHERE BUILTIN.CF(status) = 'VendBill:A' AND total BETWEEN 100 AND 200 -- want

SELECT t.entity FROM transaction t WHERE t.type = 'VendBill' GROUP BY t.entity HAVING SUM(t.foreigntotal) >= 10000 -- want

SELECT t.entity, SUM(t.foreigntotal) AS spent FROM transaction t WHERE t.type = 'VendBill' GROUP BY t.entity ORDER BY spent DESC -- want

SELECT t.tranid, t.foreigntotal FROM transaction t WHERE t.type = 'VendBill' ORDER BY 2 DESC FETCH FIRST 5 ROWS ONLY -- want

SELECT RANK() OVER (ORDER BY t.foreigntotal DESC) FROM transaction t WHERE t.type = 'VendBill' -- want

SELECT MAX(t.foreigntotal) FROM transaction t WHERE t.type = 'VendBill' -- want

SELECT * FROM (SELECT t.id, t.foreigntotal AS due FROM transaction t WHERE t.type = 'VendBill') WHERE due > 5000 -- want

SELECT SUM(CASE WHEN t.foreigntotal > 5000 THEN 1 ELSE 0 END) FROM transaction t WHERE t.type = 'VendBill' -- want

SELECT t.tranid FROM transaction t WHERE t.type = 'VendBill' AND ABS(t.foreigntotal) > 5000 ORDER BY -t.foreigntotal DESC

SELECT t.tranid FROM transaction t WHERE t.type = 'VendBill' AND t.foreigntotal < -5000 ORDER BY t.foreigntotal

SELECT t.tranid FROM transaction t WHERE t.type = 'VendBill' AND t.foreigntotal BETWEEN -100 AND 100

SELECT t.tranid FROM transaction t WHERE t.type = 'VendBill' AND t.foreigntotal <> 0 AND t.foreignamountunpaid > 0

SELECT t.id, MAX(t.foreigntotal) FROM transaction t WHERE t.type = 'VendBill' GROUP BY t.id

SELECT t.currency, SUM(t.foreigntotal) FROM transaction t WHERE t.type = 'VendBill' GROUP BY t.currency ORDER BY t.currency DESC

SELECT id FROM transaction WHERE type = 'CustInvc' AND foreigntotal > 5000 ORDER BY foreigntotal DESC

SELECT i.id FROM transaction i JOIN transaction b ON b.tranid = i.tranid WHERE b.type = 'VendBill' AND i.foreigntotal > 5000

SELECT entity, SUM(foreigntotal) AS net FROM transaction WHERE type IN ('SalesOrd', 'RtnAuth') GROUP BY entity ORDER BY net DESC

SELECT id FROM transaction WHERE type = 'PurchOrd' AND foreigntotal * exchangerate > 900 -- want

SELECT id FROM transaction WHERE type = 'PurchOrd' AND -foreigntotal * exchangerate > 900

SELECT entity FROM transaction WHERE type = 'VendBill' GROUP BY entity HAVING -SUM(foreigntotal * exchangerate) > 900

SELECT id FROM transaction WHERE type = 'VendBill' AND foreigntotal * exchangerate * -1 > 900
