package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var journalMainline = Rule{
	Name: "journal-mainline", Action: Warn,
	Summary:  "A test of mainline that journals fail, or pass on every line",
	Effect:   "Every line of a journal is a main line, so 'F' drops journals and 'T' repeats them.",
	Advice:   "Write (mainline = 'F' OR type = 'Journal') to keep them, or linesequencenumber = 0 for one line of each transaction.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'Journal' AND tl.mainline = 'F'",
	Right:    "SELECT COUNT(*) AS n FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'Journal' AND (tl.mainline = 'F' OR t.type = 'Journal')",
	Evidence: liveReports,

	check: func(p *pass) {
		ledgerSums := map[*suiteql.Relation][]lineage.Sum{} // by each table of lines that they read
		for _, s := range p.Sums() {
			if !s.AddsAmount(model.AccountingLines) {
				continue
			}
			for _, line := range s.Rows.Tables {
				if line.Table == model.Lines && !p.Exhausted() && s.Rows.Same(lineage.DocumentOf(line), lineage.DocumentOf(s.Relation)) {
					ledgerSums[line] = append(ledgerSums[line], s)
				}
			}
		}
		for _, b := range p.Blocks {
			for _, line := range b.Relations {
				// Lines alone are of no type, so they can only matter to a sum.
				if line.Table == model.Lines && (len(b.Relations) > 1 || ledgerSums[line] != nil) && p.Rows(b) != nil {
					checkMainline(p, b, line, ledgerSums[line])
				}
			}
		}
	},
}

func checkMainline(p *pass, b *suiteql.Block, line *suiteql.Relation, ledgerSums []lineage.Sum) {
	rows := p.Rows(b)
	main, _ := rows.Pinned(line.Field("mainline"))
	if main != "T" && main != "F" {
		return
	}
	asked := rows.HasJournals(lineage.Origin{Field: line.Field("mainline")})
	readsJournals := func(s lineage.Sum) bool {
		// With both keys, 'T' only picks accounting lines.
		return (main == "F" || !s.Rows.BothKeys(line, s.Relation)) && (asked || !s.PinsDocument() && !s.Tests(keepsJournalsOut))
	}
	switch {
	case main == "F" && (asked || slices.ContainsFunc(ledgerSums, readsJournals)):
		p.report(line.Node, "mainline = 'F' on "+p.quote(line.Alias)+" leaves out every journal.")
	case main == "F", rows.HasOneLineNumber(line), b.Use == suiteql.InTest:
	case asked && countsRows(b) != nil, slices.ContainsFunc(ledgerSums, readsJournals):
		p.report(line.Node, "mainline = 'T' on "+p.quote(line.Alias)+" matches every line of a journal.")
	}
}

func keepsJournalsOut(f suiteql.Field) bool {
	return model.TypeColumns.Has(f.Name) || f.Name == "item" || f.Name == "itemtype"
}
