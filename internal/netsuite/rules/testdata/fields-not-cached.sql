SELECT d.id FROM department d JOIN department p ON p.id = d.parent -- want

SELECT SYSDATE FROM dual
