SELECT i.id FROM item i CROSS JOIN dual, vendor v WHERE i.vendor = v.id(+) -- want

SELECT i.id FROM item i, (SELECT v.id FROM vendor v JOIN term m ON m.id = v.terms) v WHERE i.vendor = v.id(+)
