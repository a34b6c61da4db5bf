package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var sumAcrossSubsidiaries = Rule{
	Name: "sum-across-subsidiaries", Action: Warn, NeedsCatalog: true,
	Summary:  "Amounts in base currency summed across subsidiaries whose base currencies differ",
	Effect:   "The total adds different currencies, and leaves out eliminations.",
	Advice:   "Group by or filter on the subsidiary, or use BUILTIN.CONSOLIDATE.",
	Wrong:    "SELECT SUM(tal.debit) AS debits FROM transactionaccountingline tal WHERE tal.posting = 'T' AND tal.accountingbook = 1",
	Right:    "SELECT tl.subsidiary, SUM(tal.debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tal.posting = 'T' AND tal.accountingbook = 1 GROUP BY tl.subsidiary",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, s := range p.Sums() {
			if s.Mixes(model.Subsidiary) && !s.Ops.Has(lineage.Divisor) && !s.PinsDocument() && p.Catalog.BaseCurrencies() > 1 && !p.subsidiaryTested(s) {
				p.report(s.Call, p.quote(s.Call)+" adds amounts that are each in the base currency of "+s.SubsidiaryAt()+".")
			}
		}
	},
}

// subsidiaryTested reports whether EXISTS or IN keeps a sum of headers to the transactions of one subsidiary.
func (p *pass) subsidiaryTested(s lineage.Sum) bool {
	if s.Table() != model.Transactions || !p.Spend(len(s.Relation.Block.Exprs)/8) {
		return false
	}
	for _, term := range terms(s.Relation.Block) {
		var test *suiteql.Query
		if exists := as[*suiteql.Exists](term); exists != nil {
			test = exists.Query
		} else if in := as[*suiteql.In](term); in != nil && !in.Not {
			test = in.Query
		}
		if test == nil {
			continue
		}
		if rows := p.Rows(p.Result(test).Branches[0]); rows != nil && slices.ContainsFunc(rows.Tables, func(line *suiteql.Relation) bool {
			_, pinned := rows.Pinned(line.Field("subsidiary"))
			return pinned && line.Table == model.Lines
		}) {
			return true
		}
	}
	return false
}
