SELECT[order] FROM item -- want

SELECT ids[1 FROM item -- want

SELECT id AS "a [b]" FROM item /* [nolint:select-star] */
