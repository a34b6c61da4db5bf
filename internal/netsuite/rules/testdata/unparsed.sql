SELECT id FROM item WHERE -- want

SELECT id FROM item WHERE itemid = “x” -- want

SELECT `id` FROM item -- want

```sql
SELECT id FROM item
```
