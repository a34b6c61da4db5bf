package rules

import (
	"time"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var snapshotWithCutoff = Rule{
	Name: "snapshot-with-cutoff", Action: Warn,
	Summary:  "Today's unpaid amount or status in a total that is cut off at a past day",
	Effect:   "What has since been paid is missing, so it is not the balance as of that day.",
	Advice:   "For a balance on a past day, sum the receivable or payable account's postings up to that day, or run the aging report as of it.",
	Wrong:    "SELECT SUM(tal.amountunpaid) AS receivable FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'AcctRec' AND t.trandate <= TO_DATE('2026-06-30', 'YYYY-MM-DD')",
	Right:    "SELECT SUM(tal.amount) AS receivable FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN transaction t ON t.id = tal.transaction JOIN account a ON a.id = tal.account WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1 AND a.accttype = 'AcctRec' AND t.trandate <= TO_DATE('2026-06-30', 'YYYY-MM-DD')",
	Evidence: liveReports,

	check: func(p *pass) {
		if !p.readsSnapshot() || p.looksBack() {
			return
		}
		for _, v := range p.figures() {
			if !v.IsMoney() || p.hasReported() || !v.rows.ReadsToday(v.Origin) {
				continue
			}
			// With a first day as well, the question is what became of those documents.
			if span := v.rows.Span(v.Unconditional()); !span.Starts && !span.To.IsZero() && (p.Today.IsZero() || span.To.AddDate(0, 0, 1).Before(p.Today)) {
				p.report(v.at, p.quote(v.at)+" goes by what is open today, for documents up to "+span.To.Format(time.DateOnly)+".")
			}
		}
	},
}

func (p *pass) readsSnapshot() bool {
	for _, c := range each[*suiteql.Column](p) {
		if model.IsSnapshot(c.Name.Name) {
			return true
		}
	}
	return false
}

// looksBack reports whether the query reads payments or the day of closing, with which it can undo what happened since.
func (p *pass) looksBack() bool {
	for _, c := range each[*suiteql.Column](p) {
		if c.Name.Name == "closedate" || c.Name.Name == "nextdoc" {
			return true
		}
	}
	return false
}
