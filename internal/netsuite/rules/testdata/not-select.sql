((DELETE FROM item)) -- want

EXPLAIN PLAN FOR SELECT id FROM item -- want

((SELECT id FROM item))

/* DELETE */ sElEcT id FROM item
