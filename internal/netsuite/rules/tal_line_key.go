package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var talLineKey = Rule{
	Name: "tal-line-key", Action: Deny,
	Summary:  "Lines and accounting lines joined on only one of their two keys",
	Effect:   "Each accounting line meets several lines or the wrong one, so totals are multiplied or misplaced.",
	Advice:   "Join on both: tl.transaction = tal.transaction AND tl.id = tal.transactionline.",
	Wrong:    "SELECT SUM(tal.debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1",
	Right:    "SELECT SUM(tal.debit) AS debits FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tal.posting = 'T' AND tal.accountingbook = 1 AND tl.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, b := range p.Blocks {
			if len(b.Relations) < 2 || b.Use == suiteql.InTest && len(b.Aggregates) == 0 {
				continue
			}
			if rows := p.Rows(b); rows != nil {
				checkLineKeys(p, b, rows)
			}
		}
	},
}

// linePair is a table of lines and one of accounting lines in the same block.
type linePair struct {
	block            *suiteql.Block
	line, accounting *suiteql.Relation
}

func checkLineKeys(p *pass, b *suiteql.Block, rows *lineage.Rows) {
	var lines, ledgers []*suiteql.Relation
	for _, r := range rows.Joined(b) {
		switch r.Table {
		case model.Lines:
			lines = append(lines, r)
		case model.AccountingLines:
			ledgers = append(ledgers, r)
		}
	}
	for _, line := range lines {
		keyed := slices.ContainsFunc(ledgers, func(r *suiteql.Relation) bool { return rows.BothKeys(line, r) })
		for _, accounting := range ledgers {
			pair := linePair{b, line, accounting}
			missing := pair.missingKey(p, rows, keyed)
			if missing == "" || p.Exhausted() || pair.hidden(p) {
				continue
			}
			if wrong := pair.wrongKey(p); wrong != nil {
				p.report(wrong, "The join of "+p.quote(line.Alias)+" and "+p.quote(accounting.Alias)+" has the wrong key: transactionline refers to a line's id, not its "+p.quote(wrong)+".", replace(wrong, "id"))
				continue
			}
			var edits []edit
			if len(lines) == 1 && len(ledgers) == 1 {
				edits = pair.addKey(missing)
			}
			p.report(pair.later().Node, "The join of "+p.quote(line.Alias)+" and "+p.quote(accounting.Alias)+" lacks "+table.Line(missing, 2*quoteWidth)+".", edits...)
		}
	}
}

// missingKey returns the condition that the join needs, or "". keyed tells
// whether the line has both keys to some accounting line.
func (j linePair) missingKey(p *pass, rows *lineage.Rows, keyed bool) string {
	line, accounting := p.src.Slice(j.line.Alias), p.src.Slice(j.accounting.Alias)
	if !rows.Same(lineage.DocumentOf(j.line), lineage.DocumentOf(j.accounting)) {
		matched := rows.Matched(j.line.Field("id"), j.accounting.Field("transactionline"))
		return choose(matched, line+".transaction = "+accounting+".transaction", "")
	}
	// Main lines repeat only on journals, which journal-mainline reports.
	if keyed || rows.OneLine(j.line) || rows.OnlyMainLines(j.line) {
		return ""
	}
	// One accounting line beside each line multiplies nothing, unless it is added up.
	if (rows.OneLine(j.accounting) || rows.OnlyMainLines(j.accounting)) && !slices.ContainsFunc(p.Sums(), func(s lineage.Sum) bool { return s.Relation == j.accounting }) {
		return ""
	}
	return line + ".id = " + accounting + ".transactionline"
}

// wrongKey returns the name of another column of the line that the join takes for its id, or nil.
func (j linePair) wrongKey(p *pass) suiteql.Node {
	for _, term := range terms(j.block) {
		line, accounting, joins := lineage.JoinedColumns(term)
		if joins && p.Field(line).Relation != j.line {
			line, accounting = accounting, line
		}
		if joins && p.Field(accounting) == j.accounting.Field("transactionline") && p.Field(line).Relation == j.line &&
			(line.Name.Name == "uniquekey" || line.Name.Name == "linesequencenumber") {
			return line.Name
		}
	}
	return nil
}

// hidden reports whether the block folds repeated rows away and shows neither table.
func (j linePair) hidden(p *pass) bool {
	b := j.block
	counts := func(c *suiteql.Call) bool { return c.Name != "min" && c.Name != "max" && !c.Distinct }
	if !b.Distinct && !b.Aggregated() || b.Windowed || slices.ContainsFunc(b.Aggregates, counts) {
		return false
	}
	ours := func(r *suiteql.Relation) bool { return r == nil || r == j.line || r == j.accounting }
	return !slices.ContainsFunc(b.Items, func(item *suiteql.Item) bool {
		if star, ok := item.X.(*suiteql.Star); ok {
			return star.Path == nil || ours(b.Lookup(star.Qualifier()))
		}
		return contains(item.X, func(c *suiteql.Column) bool { return ours(p.Base(c).Relation) })
	})
}

func (j linePair) later() *suiteql.Relation {
	if j.line.Node.Pos().Start > j.accounting.Node.Pos().Start {
		return j.line
	}
	return j.accounting
}

// addKey appends the key to the ON that joins the second table, or else to WHERE.
func (j linePair) addKey(key string) []edit {
	b := j.block
	if j.line.Block != b || j.accounting.Block != b {
		return nil
	}
	var target *suiteql.Filter
	for _, f := range b.Filters {
		otherKey := contains(f.X, func(c *suiteql.Column) bool {
			return c.Outer || c.Name.Name == "transactionline" && strings.HasSuffix(key, ".transactionline")
		})
		if otherKey {
			return nil
		}
		if target == nil && f.X != nil && !f.Having && (f.Step == nil && j.later().LeftJoin == nil || f.Joins(j.later())) {
			target = f
		}
	}
	if target == nil {
		return nil
	}
	if chain, ok := target.X.(*suiteql.Logical); ok && chain.Op == "or" {
		return nil
	}
	return []edit{insert(target.X.Pos().End, " AND "+key)}
}
