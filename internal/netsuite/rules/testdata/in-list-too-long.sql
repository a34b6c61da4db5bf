SELECT id FROM item WHERE id IN (<1000 ids>, 1001) -- want

SELECT id FROM item WHERE parent = 1 AND id NOT IN (<1000 ids>, <1000 ids>, 2001) -- want

SELECT id FROM item WHERE id IN (<1000 ids>, 1001) AND @@ -- want

SELECT id FROM item WHERE id IN (<1000 ids>) OR id IN (<1000 ids>)
