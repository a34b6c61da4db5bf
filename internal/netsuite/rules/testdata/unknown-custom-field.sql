SELECT id FROM customer WHERE custentity_region = 4 -- want

SELECT custentity_TIER FROM customer
