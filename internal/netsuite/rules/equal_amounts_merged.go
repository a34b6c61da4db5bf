package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var equalAmountsMerged = Rule{
	Name: "equal-amounts-merged", Action: Warn,
	Summary:  "Amounts summed after DISTINCT or UNION",
	Effect:   "Rows with an equal amount count only once, so the total is too low.",
	Advice:   "Write UNION ALL. To undo a join that repeats rows, test the joined table with EXISTS, or select each row's id beside its amount.",
	Wrong:    "SELECT SUM(DISTINCT tal.amount) AS rent FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Expense'",
	Right:    "SELECT SUM(tal.amount) AS rent FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'Expense'",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if s.Call.Name == "count" || !isFigure(s.Origin) {
				continue
			}
			if s.Call.Distinct && !isOneRecord(s) {
				p.report(s.Call, p.quote(s.Call)+" takes DISTINCT amounts, so the same amount on two records counts once.")
			} else if word := s.Rows.MergedBy(s.Origin); word != "" {
				p.report(s.Call, p.quote(s.Call)+" reads rows that "+word+" has merged where they are equal, since no id tells them apart.")
			}
		}
	},
}

// isOneRecord reports whether each total is of one header or list record, whose amount DISTINCT then only keeps from repeating.
func isOneRecord(s lineage.Sum) bool {
	id := s.Relation.Field("id")
	_, pinned := s.Rows.Pinned(id)
	return s.Table() != model.Lines && (pinned || s.Rows.IsGrouped(s.Block, func(f suiteql.Field) bool {
		return s.Rows.Matched(f, id) || f.Relation == s.Relation && (f.Name == "tranid" || s.Model().Labels.Has(f.Name))
	}))
}
