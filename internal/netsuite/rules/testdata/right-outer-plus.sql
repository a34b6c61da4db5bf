SELECT i.id FROM item i, vendor v WHERE UPPER(v.entityid(+)) = (i.vendorname) -- want

SELECT i.id FROM item i, vendor v WHERE i.vendor = v.id(+) AND v.isinactive(+) = 'F' AND v.category(+) = ?
