SELECT (tal.debit) - (tal.credit) FROM transactionaccountingline tal -- want

SELECT NVL(debit, 0) - credit FROM transactionaccountingline -- want

SELECT dr - cr FROM (SELECT debit dr, credit cr FROM transactionaccountingline) -- want

SELECT id FROM account a JOIN transactionaccountingline tal ON tal.account = a.id WHERE credit - debit > 0 -- want

SELECT SUM(debit) - SUM(credit), SUM(COALESCE(debit, 0) - COALESCE(credit, 0)) FROM transactionaccountingline

SELECT debit - credit FROM customrecord_accrual

SELECT debit - credit FROM (SELECT NVL(debit, 0) debit, NVL(credit, 0) credit FROM transactionaccountingline)

SELECT a.debit - b.credit FROM transactionaccountingline a, transactionaccountingline b

SELECT SUM(debitforeignamount - creditforeignamount) FROM transactionline -- want
