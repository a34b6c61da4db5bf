SELECT id FROM transaction WHERE recordtype IN ('vendorbill', 'invoice') AND approvalstatus <> 1 -- want

SELECT id FROM transaction WHERE type = 'CustCred' AND approvalstatus = 2 -- want

SELECT id FROM transaction WHERE type = 'VendBill' AND approvalstatus = 2

SELECT id FROM transaction WHERE type = 'CustInvc' AND (approvalstatus = 2 OR approvalstatus IS NULL)
