package mutations

import (
	"strings"

	"nsx/internal/demo/company"
)

// rightQueries returns sound month-end queries for a company. The last column of each is its figure.
func rightQueries(c *company.Company) []string {
	subsidiary, budget := "tl.subsidiary = 2", "b.subsidiary = 2 AND b.category = 1"
	if !c.OneWorld {
		subsidiary, budget = "1 = 1", "b.category = 1"
	}
	parts := strings.NewReplacer(
		"<ledger>", `transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction
			JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN account a ON a.id = tal.account`,
		"<posted>", "tal.posting = 'T' AND tal.accountingbook = 1 AND "+subsidiary,
		"<all posted>", "tal.posting = 'T' AND tal.accountingbook = 1",
		"<lines>", "transaction t JOIN transactionline tl ON tl.transaction = t.id",
		"<budget>", budget,
		"<half>", "t.trandate >= TO_DATE('2026-04-01', 'YYYY-MM-DD') AND t.trandate < TO_DATE('2026-10-01', 'YYYY-MM-DD')",
		"<to June>", "t.trandate <= TO_DATE('2026-06-30', 'YYYY-MM-DD')",
	)
	queries := []string{
		`SELECT -SUM(tal.amount) FROM <ledger> WHERE <posted> AND a.accttype = 'Income' AND <half>`,
		`SELECT -SUM(tal.amount) FROM <ledger> WHERE <posted> AND a.accttype IN ('Income', 'COGS', 'Expense', 'OthIncome', 'OthExpense') AND <half>`,
		`SELECT SUM(tal.amount) FROM <ledger> WHERE <posted> AND a.accttype = 'Bank' AND <to June>`,
		`SELECT a.id, SUM(NVL(tal.debit, 0)) - SUM(NVL(tal.credit, 0)) FROM <ledger> WHERE <posted> AND <to June> GROUP BY a.id`,
		`SELECT d.name, SUM(tal.amount) FROM <ledger> LEFT JOIN department d ON d.id = tl.department WHERE <posted> AND a.accttype = 'Expense' AND <half> GROUP BY d.name`,
		`SELECT SUM(tal.amount) FROM <ledger> WHERE <posted> AND a.accttype = 'Expense' AND NVL(tl.department, 0) <> 2 AND <half>`,
		`SELECT -SUM(CASE WHEN a.accttype = 'Income' THEN tal.amount ELSE 0 END) - SUM(CASE WHEN a.accttype = 'COGS' THEN tal.amount ELSE 0 END) FROM <ledger> WHERE <posted> AND <half>`,
		`SELECT t.currency, SUM(t.foreignamountunpaid) FROM transaction t WHERE t.type = 'VendBill' AND t.posting = 'T' GROUP BY t.currency`,
		`SELECT SUM(t.foreigntotal) FROM transaction t WHERE (t.type = 'CustInvc' OR t.type = 'CustCred') AND t.currency = 1 AND <half>`,
		`SELECT AVG(t.foreigntotal) FROM transaction t WHERE t.type = 'CustInvc' AND t.currency = 1 AND <half>`,
		`SELECT COUNT(DISTINCT t.id) FROM <lines> WHERE t.type = 'CustInvc' AND tl.item IS NOT NULL AND <half>`,
		`SELECT COUNT(DISTINCT t.entity) FROM transaction t WHERE t.type = 'CustInvc' AND <half>`,
		`SELECT t.currency, -SUM(tl.foreignamount) FROM <lines> WHERE t.type = 'CustInvc' AND tl.mainline = 'F' AND tl.taxline = 'F' AND <half> GROUP BY t.currency`,
		`SELECT tl.item, -SUM(tl.quantity) FROM <lines> WHERE t.type IN ('CustInvc', 'CustCred') AND tl.mainline = 'F' AND <half> GROUP BY tl.item`,
		`SELECT SUM(t.foreigntotal - NVL(k.paid, 0)) FROM transaction t
			LEFT JOIN (SELECT n.previousdoc, SUM(n.foreignamount) AS paid FROM nexttransactionlinelink n WHERE n.linktype = 'Payment' GROUP BY n.previousdoc) k ON k.previousdoc = t.id
			WHERE t.type = 'CustInvc' AND t.currency = 1`,
		`SELECT SUM(v.amount) FROM (SELECT tal.amount FROM <ledger> WHERE <posted> AND a.accttype = 'Expense' AND <half>
			UNION ALL SELECT tal.amount FROM <ledger> WHERE <posted> AND a.accttype = 'COGS' AND <half>) v`,
		`SELECT BUILTIN.DF(b.year), SUM(m.amount) FROM budgets b JOIN budgetsmachine m ON m.budget = b.id JOIN account a ON a.id = b.account
			WHERE <budget> AND a.accttype = 'Expense' GROUP BY BUILTIN.DF(b.year)`,
		`SELECT SUM(g.openbalance) FROM accountsreceivableaging g WHERE g.accountingbook = 1 AND g.duedate < TO_DATE('2026-12-01', 'YYYY-MM-DD')` + map[bool]string{true: " AND g.subsidiary = 2"}[c.OneWorld],
	}
	if c.OneWorld {
		queries = append(queries,
			`SELECT tl.subsidiary, SUM(tal.amount) FROM <ledger> WHERE <all posted> AND a.accttype = 'AcctRec' AND <to June> GROUP BY tl.subsidiary`,
			`SELECT tl.subsidiary, SUM(t.foreigntotal * t.exchangerate) FROM <lines> WHERE t.type = 'CustInvc' AND tl.mainline = 'T' AND <half> GROUP BY tl.subsidiary`,
			`SELECT -SUM(tal.amount * r.averagerate) FROM <ledger> JOIN consolidatedexchangerate r ON r.postingperiod = t.postingperiod AND r.fromsubsidiary = tl.subsidiary
				AND r.tosubsidiary = 1 AND r.accountingbook = 1 WHERE <all posted> AND a.accttype = 'Income' AND <half>`,
		)
	}
	for i, query := range queries {
		queries[i] = strings.ReplaceAll(strings.Join(strings.Fields(parts.Replace(query)), " "), " AND 1 = 1", "")
	}
	return queries
}
