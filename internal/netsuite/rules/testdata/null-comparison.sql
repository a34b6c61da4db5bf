SELECT id FROM item WHERE (NULL) <> parent AND description = '' -- want

SELECT id FROM item WHERE description IS NOT NULL AND description <> '' -- want

SELECT id FROM item WHERE parent NOT IN (NULL, 1, /* none */ NULL, 2) -- want

SELECT CASE parent WHEN NULL THEN 0 END FROM item -- want

SELECT id FROM item WHERE parent IS NULL OR description = '' -- want

SELECT id FROM item i WHERE '' = description OR id = 4 OR (i.description IS NULL)

SELECT NVL(description, ''), NULLIF(parent, NULL) FROM item WHERE parent IN (1, NULL) AND parent IS DISTINCT FROM NULL
