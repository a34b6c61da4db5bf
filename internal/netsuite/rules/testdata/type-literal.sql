SELECT "TRANSACTION"."ID" FROM "TRANSACTION" WHERE ("TRANSACTION"."TYPE") NOT IN (('deposit')) -- want

SELECT kind FROM (SELECT type AS kind FROM transaction) WHERE kind <> 'JournalEntry' -- want

SELECT CASE type WHEN 'salesorder' THEN 1 END FROM transaction t JOIN customer c ON c.id = t.entity -- want

SELECT type FROM (SELECT recordtype AS type FROM transaction) WHERE type = 'invoice'

SELECT id FROM transaction t WHERE BUILTIN.DF(t.type) = 'Invoice' AND EXISTS (SELECT 1 FROM systemnote t WHERE t.type = 'invoice')

WITH transaction AS (SELECT 'invoice' AS type FROM dual) SELECT type FROM transaction WHERE type = 'invoice'
