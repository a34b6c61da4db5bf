SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate < TO_DATE('2026-07-01', 'YYYY-MM-DD') -- want

SELECT SUM(foreigntotal) FROM transaction WHERE BUILTIN.CF(status) = 'CustInvc:A' AND currency = 1 AND trandate <= TO_DATE('30/06/2026', 'DD/MM/YYYY') -- want

SELECT openbalance FROM accountsreceivableaging WHERE transactiondate <= TO_DATE('2026-06-30', 'YYYY-MM-DD') -- want

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND duedate < TO_DATE('2026-07-01', 'YYYY-MM-DD')

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate < SYSDATE - 90

SELECT SUM(foreignamountunpaid) FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND trandate BETWEEN TO_DATE('2026-04-01', 'YYYY-MM-DD') AND TO_DATE('2026-06-30', 'YYYY-MM-DD')
