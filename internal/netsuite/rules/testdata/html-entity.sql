SELECT id FROM item WHERE id &lt;&gt; 4 AND itemid = &#39;limit 5&#39; LIMIT 3 -- want

SELECT id FROM item WHERE id &amp;gt;= 4 -- want

SELECT id FROM item WHERE id &#x3E; 4 -- want

SELECT id FROM item WHERE itemid = 'R&amp;D' /* a &gt; b */

SELECT id FROM item WHERE id = &id;
