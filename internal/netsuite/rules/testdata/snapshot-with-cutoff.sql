SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate < TO_DATE('2026-07-01', 'YYYY-MM-DD') -- want

SELECT SUM(foreigntotal) FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A' AND currency = 1 AND trandate <= TO_DATE('30/06/2026', 'DD/MM/YYYY') -- want

SELECT openbalance FROM accountsreceivableaging WHERE transactiondate <= TO_DATE('2026-06-30', 'YYYY-MM-DD') -- want

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND duedate < TO_DATE('2026-07-01', 'YYYY-MM-DD')

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate < SYSDATE - 90

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate BETWEEN TO_DATE('2026-04-01', 'YYYY-MM-DD') AND TO_DATE('2026-06-30', 'YYYY-MM-DD')

SELECT SUM(t.foreignamountunpaid + NVL((SELECT SUM(k.foreignamount) FROM nexttransactionlink k JOIN transaction y ON y.id = k.nextdoc WHERE k.previousdoc = t.id AND y.trandate > TO_DATE('2026-06-30', 'YYYY-MM-DD')), 0)) FROM transaction t WHERE t.type = 'CustInvc' AND t.currency = 1 AND t.trandate <= TO_DATE('2026-06-30', 'YYYY-MM-DD')
