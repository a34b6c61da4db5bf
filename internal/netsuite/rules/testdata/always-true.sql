SELECT id FROM customer WHERE isinactive = 'F' AND (id <> 1 OR id <> 2) -- want

SELECT id FROM customer WHERE id <> 1 OR parent <> 2
