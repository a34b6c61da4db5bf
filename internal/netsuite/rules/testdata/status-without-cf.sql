SELECT id FROM transaction WHERE 'B' <> (status) -- want

SELECT id FROM job WHERE status = 'A'

SELECT id FROM transaction WHERE status = ? OR BUILTIN.DF(status) = 'Open'
