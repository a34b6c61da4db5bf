package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var countFanout = Rule{
	Name: "count-fanout", Action: Warn,
	Summary:  "Transactions or customers counted with their lines or links joined",
	Effect:   "The figure is not a count of records.",
	Advice:   "Write COUNT(DISTINCT t.id), or COUNT(*) if you mean lines.",
	Wrong:    "SELECT COUNT(t.id) AS invoices FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND tl.subsidiary = 1",
	Right:    "SELECT COUNT(DISTINCT t.id) AS invoices FROM transaction t JOIN transactionline tl ON tl.transaction = t.id WHERE t.type = 'CustInvc' AND tl.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool {
			if s.Call.Name != "count" || s.Call.Distinct || s.Ops.Has(lineage.Grouped) {
				return false
			}
			isParty := s.Model().Kind == model.Entity && s.Name == "id"
			return (isParty || s.Table() == model.Transactions && (s.Name == "id" || s.Name == "tranid")) && len(s.RepeatedBy()) > 0 ||
				s.Name == "transaction" && s.Model().Kind == model.Ledger && !s.Rows.OneLine(s.Relation) && !s.Holds(model.Document)
		}, "counts a record once for each joined row.")
		p.reportSums(func(s lineage.Sum) bool {
			isLineNumber := s.Table() == model.Lines && (s.Name == "id" || s.Name == "linesequencenumber") || s.Table() == model.AccountingLines && s.Name == "transactionline"
			return s.Call.Name == "count" && s.Call.Distinct && isLineNumber && s.KeepsValue() && !s.Holds(model.Document)
		}, "counts line numbers, which are unique only within one transaction.")
		for b, item := range p.items() {
			call := as[*suiteql.Call](item.X)
			if call != nil && p.countsPartyRows(b, call, item.Alias.Name) && !p.hasReported() {
				p.report(call, p.quote(item)+" counts each party once for every transaction or line; count DISTINCT entity.")
			}
			if call == nil || call != countsRows(b) || p.Rows(b) == nil {
				continue
			}
			switch rel := p.Rows(b).Finest(b); {
			case rel == nil:
			case namesDocuments(item.Alias.Name) && (rel.Table == model.Lines || rel.Table == model.AccountingLines) && !p.Rows(b).OneLine(rel):
				p.report(call, p.quote(item)+" counts rows of "+p.quote(rel.Node)+", which repeat each document.")
			case rel.LeftJoin != nil && rel.Table == model.Transactions && as[*suiteql.Case](call.Args[0]) == nil && !p.Rows(b).AlwaysMatches(rel) && !p.isRequired(rel):
				p.report(call, p.quote(item)+" counts 1 where the LEFT JOIN finds no match; count "+p.quote(rel.Alias)+".id.")
			}
		}
	},
}

// countsPartyRows reports whether a count that is named for customers or vendors is one of their transactions.
func (p *pass) countsPartyRows(b *suiteql.Block, call *suiteql.Call, alias string) bool {
	if call.Name != "count" || call.Distinct || call.Over != nil || !says(alias, "customers", "vendors", "suppliers", "customer_count", "vendor_count") || namesDocuments(alias) || p.Rows(b) == nil {
		return false
	}
	rel := p.Rows(b).Finest(b)
	return rel != nil && model.Find(rel.Table).Kind == model.Ledger && rel.LeftJoin == nil
}

// namesDocuments reports whether an alias says that it counts documents, and not their lines.
func namesDocuments(alias string) bool {
	has := func(word string) bool { return strings.Contains(alias, word) }
	return !slices.ContainsFunc([]string{"line", "row", "item"}, has) &&
		slices.ContainsFunc([]string{"invoice", "bill", "order", "journal", "document", "transaction", "payment", "memo"}, has)
}
