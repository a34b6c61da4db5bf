package answers

import (
	"nsx/internal/demo/company"
)

func cash() []question {
	const invoice = `{"recordType": "invoice", "recordId": "28315", "fields": "tranId,total,amountRemaining"}`
	return []question{{
		id: "bank-balance", text: "What was in the US bank account at the end of November?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool {
				return t.Subsidiary == company.US && l.Account == company.Bank && !inDecember(t)
			}))
		},
		right: ask(read("balance"), query(`SELECT SUM(NVL(tal.debit, 0) - NVL(tal.credit, 0)) AS balance FROM `+ledger+`
			WHERE a.accttype = 'Bank' AND tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1
			AND t.trandate <= TO_DATE('2026-11-30', 'YYYY-MM-DD')`)),
		wrong: []slip{
			{what: "subtracts without NVL", swap: swap("NVL(tal.debit, 0) - NVL(tal.credit, 0)", "tal.debit - tal.credit"), rule: "debit-credit-null"},
			{
				what: "sums November alone", swap: swap("t.trandate <= TO_DATE('2026-11-30', 'YYYY-MM-DD')", november),
				unseen: "The sum is a sound answer to how the balance moved",
			},
		},
	}, {
		id: "receipts", text: "How much did customers pay us in pounds in December?",
		truth: func(b books) figure {
			return money(sum(b.docs(company.CustomerPayment, func(t doc) bool { return t.Currency == company.GBP && inDecember(t) }), doc.ForeignTotal))
		},
		right: ask(read("received"), query(`SELECT SUM(t.foreigntotal) AS received FROM transaction t
			WHERE t.type = 'CustPymt' AND t.currency = 2 AND `+december)),
		wrong: []slip{
			{what: "misremembers the code", swap: swap("'CustPymt'", "'CustPmt'"), rule: "type-literal-unknown"},
			{what: "keeps only approved payments", swap: swap("WHERE", "WHERE t.approvalstatus = 2 AND"), rule: "approvalstatus-no-workflow", trap: noApprovals},
			{what: "joins the lines to reach the account", swap: swap("transaction t", withLines), rule: "header-amount-fanout", trap: headerOnLines},
		},
	}, {
		id: "invoice-balance", text: "How much is still to come in on invoice INV-05076, whose id is 28315?",
		truth: func(b books) figure { return money(company.Find(b.Transactions, 28315).Unpaid()) },
		right: ask(read("amountRemaining"), record(invoice)),
		wrong: []slip{
			{what: "puts spaces between the fields", swap: swap("tranId,total,", "tranId, total, "), says: "follows a space", trap: fieldsLeftOut},
			{
				what: "asks for a field by its SuiteQL name, and takes its absence for nothing owed", trap: fieldsLeftOut,
				swap: swap("amountRemaining", "foreignAmountUnpaid"), take: read("foreignAmountUnpaid"), says: "came without foreignAmountUnpaid",
			},
		},
	}}
}
