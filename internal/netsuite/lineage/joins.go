package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Joined lists the base tables whose rows reach b's aggregates one by one:
// its own, and those of subqueries that neither group nor pick rows.
func (r *Rows) Joined(b *suiteql.Block) []*suiteql.Relation {
	var tables []*suiteql.Relation
	for _, rel := range b.Relations {
		if rel.Table != "" {
			tables = append(tables, rel)
		} else if r.a.Spend(1) && r.passesEveryRow(rel) {
			tables = append(tables, r.Joined(r.branch[rel])...)
		}
	}
	return tables
}

// passesEveryRow reports whether a subquery passes on every row that its joins make.
// One with a window function may be there to keep one row of each group.
func (r *Rows) passesEveryRow(rel *suiteql.Relation) bool {
	b := r.branch[rel]
	if b == nil || b.Aggregated() || b.Distinct || b.Windowed || rel.Sub.Deduplicates || !r.a.Spend(len(b.Exprs)/8) {
		return false
	}
	rows, capped := b.Cap()
	return !capped || rows > 1
}

// Repeater is a joined table that can have many rows for one row of an origin.
type Repeater struct {
	*suiteql.Relation
	// Sure is set if it does so in any account, for documents of the usual kind.
	Sure bool
}

// Repeaters returns the tables of b that repeat the rows of an origin.
func (r *Rows) Repeaters(b *suiteql.Block, o Origin) []Repeater {
	return r.repeaters(b, o, r.pinnedFor(o))
}

// repeaters returns the tables of b that repeat the rows of an origin. isFixed tells the fields that have one value.
func (r *Rows) repeaters(b *suiteql.Block, o Origin, isFixed func(suiteql.Field) bool) []Repeater {
	if o.Ops.Has(Allocated) || r.a.Exhausted() {
		return nil
	}
	var found []Repeater
	for _, rel := range r.Joined(b) {
		for _, join := range model.Find(rel.Table).Joins {
			isChild := join.To == o.Table() && r.Same(o.Relation.Field("id"), rel.Field(join.Column))
			if !isChild && !r.isSibling(o, rel, join) || r.a.Exhausted() || r.matchesOne(rel, join, isFixed) {
				continue
			}
			isMain := r.onlyMainLines(rel, r.given(o))
			if !isMain || r.HasJournals(o) {
				found = append(found, Repeater{Relation: rel, Sure: isChild && !isMain && !join.Seldom})
				break
			}
		}
	}
	if r.a.Exhausted() {
		return nil
	}
	return found
}

// isSibling reports whether an amount and rel belong to one transaction, and are joined on that alone.
// Lines and accounting lines have a test of their own, BothKeys.
func (r *Rows) isSibling(o Origin, rel *suiteql.Relation, join model.Join) bool {
	if join.To != model.Transactions || join.Seldom || rel == o.Relation || !o.IsAmount() || isLine(rel) && isLine(o.Relation) {
		return false
	}
	return slices.ContainsFunc(o.Model().Joins, func(own model.Join) bool {
		sameLine := own.Line != "" && join.Line != "" && r.Same(o.Relation.Field(own.Line), rel.Field(join.Line))
		return own.To == join.To && !sameLine && r.Same(o.Relation.Field(own.Column), rel.Field(join.Column))
	})
}

func isLine(rel *suiteql.Relation) bool {
	return rel.Table == model.Lines || rel.Table == model.AccountingLines
}

// matchesOne reports whether a join finds at most one of rel's rows for a row of the table that it refers to.
func (r *Rows) matchesOne(rel *suiteql.Relation, join model.Join, isFixed func(suiteql.Field) bool) bool {
	return slices.Contains(r.absent, rel) || slices.ContainsFunc(join.OneBy, func(column string) bool {
		return slices.ContainsFunc(r.withLabels(model.Periods, rel.Field(column)), isFixed)
	}) || slices.ContainsFunc(r.linesOf(rel), func(line *suiteql.Relation) bool {
		return line != rel && r.matchesOne(line, model.Find(line.Table).Joins[0], isFixed)
	})
}

// linesOf returns rel if it is a table of lines, and for accounting lines those that they are matched to.
func (r *Rows) linesOf(rel *suiteql.Relation) (lines []*suiteql.Relation) {
	if !isLine(rel) || r.a.Exhausted() {
		return nil
	}
	for _, line := range r.Tables {
		if line.Table == model.Lines && (line == rel || rel.Table == model.AccountingLines && r.BothKeys(line, rel)) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *Rows) onlyMainLines(rel *suiteql.Relation, given map[suiteql.Field]string) bool {
	return slices.ContainsFunc(r.linesOf(rel), func(line *suiteql.Relation) bool {
		main, _ := r.pinnedGiven(line.Field("mainline"), given)
		return main == "T" || main == unknownValue
	})
}

// OnlyMainLines reports whether a table of lines or accounting lines is filtered to the main ones.
func (r *Rows) OnlyMainLines(rel *suiteql.Relation) bool { return r.onlyMainLines(rel, nil) }

// HasOneLineNumber reports whether a table of lines or accounting lines is filtered to one line by its number.
func (r *Rows) HasOneLineNumber(rel *suiteql.Relation) bool {
	return isLine(rel) && r.matchesOne(rel, model.Find(rel.Table).Joins[0], r.pinnedFor(Origin{}))
}

// OneLine reports whether a table of lines or accounting lines gives at most one row for each transaction.
func (r *Rows) OneLine(rel *suiteql.Relation) bool {
	return r.HasOneLineNumber(rel) || r.OnlyMainLines(rel) && !r.HasJournals(Origin{Field: DocumentOf(rel)})
}

// BothKeys reports whether a line and an accounting line are matched on the transaction and on the line.
func (r *Rows) BothKeys(line, accounting *suiteql.Relation) bool {
	return r.Same(DocumentOf(line), DocumentOf(accounting)) && r.Same(line.Field("id"), accounting.Field("transactionline"))
}

// JoinsBudgetToLedger reports whether b joins budget rows to transactions or their figures, so that each repeats the other.
func (r *Rows) JoinsBudgetToLedger(b *suiteql.Block) bool {
	var budget, ledger bool
	for _, rel := range r.Joined(b) {
		budget = budget || kindOf(rel) == model.Budget
		ledger = ledger || kindOf(rel) == model.Ledger
	}
	return budget && ledger
}
