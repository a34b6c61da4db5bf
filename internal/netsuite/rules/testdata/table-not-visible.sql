SELECT id FROM customer WHERE id IN (SELECT id FROM invoices) -- want

SELECT id FROM lately_added -- want

WITH invoices AS (SELECT 1 id FROM dual) SELECT id FROM invoices
