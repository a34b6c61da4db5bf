package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Pick is the records of a list that an origin's rows can belong to: its accounts, say.
// It is found by trying the query's conditions on each record.
type Pick struct {
	Records []model.Record
	// All is the whole list, which is nil if it is not known.
	All []model.Record
	// Tested is set if some condition is about the list.
	Tested bool
	// Sure is set if each condition could be tried. Otherwise Records may hold too many.
	Sure bool
}

// Narrowed reports whether the conditions rule out some of the list, and not all of it.
func (p Pick) Narrowed() bool { return len(p.Records) > 0 && len(p.Records) < len(p.All) }

// Values returns the distinct values of a column among the records, with "" for one that is not known.
func (p Pick) Values(column string) []string {
	var values []string
	seen := map[string]bool{}
	for _, record := range p.Records {
		if value := model.ValueOf(record, column); !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

type pickKey struct {
	list       string
	relation   *suiteql.Relation
	conditions *condition
	window     *step
}

// Records returns a list of the account or, where that is not known, what any account has of it.
func (a *Analysis) Records(list string) []model.Record {
	if a.Directory != nil && list != model.Types {
		if records := a.Directory.Records(list); records != nil {
			return records
		}
	}
	if a.common == nil {
		a.common = map[string][]model.Record{}
	}
	if _, ok := a.common[list]; !ok {
		a.common[list] = model.CommonRecords(list)
	}
	return a.common[list]
}

// Pick returns the records of a list that an origin's rows can belong to.
func (r *Rows) Pick(o Origin, list string) Pick {
	if o.Relation == nil {
		return Pick{}
	}
	key := pickKey{list, o.Relation, o.conditions, o.window}
	pick, ok := r.picks[key]
	if !ok {
		pick = r.pick(o, list, r.columnsOf(o.Relation, list))
		if r.picks == nil {
			r.picks = map[pickKey]Pick{}
		}
		r.picks[key] = pick
	}
	return pick
}

// PickAt is Pick for the record that one field refers to.
func (r *Rows) PickAt(o Origin, f suiteql.Field, list string) Pick {
	return r.pick(o, list, r.columnsAt([]suiteql.Field{f}, list))
}

func (r *Rows) pick(o Origin, list string, columnOf func(suiteql.Field) string) Pick {
	return r.passing(r.testsOf(o, func(f suiteql.Field) bool { return columnOf(f) != "" }), list, columnOf)
}

// FiltersOutCase reports whether the CASE that chooses an origin asks only for records of a list that the filters drop.
func (r *Rows) FiltersOutCase(o Origin, list string) bool {
	if o.conditions == nil || !r.Pick(o.Unconditional(), list).Narrowed() {
		return false
	}
	if pick := r.Pick(o, list); !pick.Tested || len(pick.Records) > 0 || r.KeepsBlanks(o, list) {
		return false
	}
	columnOf := r.columnsOf(o.Relation, list)
	tests := r.testsOf(o, func(f suiteql.Field) bool { return columnOf(f) != "" })
	ofCase := slices.DeleteFunc(tests, func(t test) bool { return t.filter != nil })
	return len(r.passing(ofCase, list, columnOf).Records) > 0
}

// passing tries tests on each record of a list.
func (r *Rows) passing(tests []test, list string, columnOf func(suiteql.Field) string) Pick {
	all := r.a.Records(list)
	pick := Pick{Records: all, All: all, Tested: tests != nil, Sure: all != nil}
	const recordsPerWork = 32
	for _, t := range tests {
		if len(pick.Records) == 0 {
			break
		}
		if !r.a.Spend(len(pick.Records) * (1 + (t.cond.Pos().End-t.cond.Pos().Start)/64) / recordsPerWork) {
			return Pick{}
		}
		try := trial{r, columnOf}.compile(t.cond)
		kept := make([]model.Record, 0, min(len(pick.Records), recordsPerWork))
		for _, record := range pick.Records {
			outcome := try(record)
			// Of a type, only a test of the type itself was meant to be settled.
			pick.Sure = pick.Sure && (outcome != maybe || list == model.Types && !slices.ContainsFunc(t.fields, isTypeField))
			if outcome == maybe || (outcome == yes) != t.failed {
				kept = append(kept, record)
			}
		}
		pick.Records = kept
	}
	return pick
}

func isTypeField(f suiteql.Field) bool { return f.Name != "posting" && f.Name != "status" }

// KeepsBlanks reports whether a test about a list asks for NULL or gives it a value, so that rows with no record may pass.
func (r *Rows) KeepsBlanks(o Origin, list string) (keeps bool) {
	columnOf := r.columnsOf(o.Relation, list)
	for _, t := range r.testsOf(o, func(f suiteql.Field) bool { return columnOf(f) != "" }) {
		suiteql.WalkBlock(t.cond, func(n suiteql.Node) bool {
			is, _ := n.(*suiteql.Is)
			call, _ := n.(*suiteql.Call)
			keeps = keeps || is != nil && !is.Not || call != nil && (call.Name == "nvl" || call.Name == "coalesce")
			return !keeps
		})
	}
	return keeps
}

// columnsOf returns a function that names the column of a list's record which a field reads, or gives "".
func (r *Rows) columnsOf(rel *suiteql.Relation, list string) func(suiteql.Field) string {
	if list == model.Types {
		return func(f suiteql.Field) string {
			if f.Name == "transactiontype" && f.Relation == rel {
				return "type"
			}
			isKnown := f.Name == "posting" || f.Table() == model.Transactions && model.TypeColumns.Has(f.Name)
			if isKnown && f.Relation != nil && r.isOfDocument(f.Relation, rel) {
				return f.Name
			}
			return ""
		}
	}
	return r.columnsAt(r.References(rel, list), list)
}

func (r *Rows) columnsAt(references []suiteql.Field, list string) func(suiteql.Field) string {
	refers := func(f suiteql.Field) bool {
		return slices.ContainsFunc(references, func(reference suiteql.Field) bool {
			return r.Matched(reference, f) || f.Relation == nil && f.Name == reference.Name
		})
	}
	return func(f suiteql.Field) string {
		switch {
		case f.Table() == list && refers(f.Relation.Field("id")):
			return f.Name
		case list == model.Accounts && f.Name == "accounttype" && f.Relation != nil && refers(f.Relation.Field("account")):
			return "accttype"
		case refers(f):
			return "id"
		}
		return ""
	}
}

// References returns the fields that say which record of a list the rows of a table belong to.
func (r *Rows) References(rel *suiteql.Relation, list string) []suiteql.Field {
	var fields []suiteql.Field
	own := model.Find(rel.Table).ColumnFor(list)
	if own != "" {
		fields = append(fields, rel.Field(own))
	}
	for _, other := range r.Tables {
		column := model.Find(other.Table).ColumnFor(list)
		switch {
		case column == "" || other == rel:
		case list == model.Accounts && kindOf(rel) != model.Budget:
			if rel.Table == model.Lines && other.Table == model.AccountingLines && r.BothKeys(rel, other) {
				fields = append(fields, other.Field(column))
			}
		case list == model.Periods && kindOf(rel) == model.Link && !r.isOfDocument(other, rel):
		case own == "" && (r.describes(other, rel) || kindOf(other) == model.Entity && r.isPartyOf(other, rel)):
			fields = append(fields, other.Field(column))
		}
	}
	return fields
}

// WithoutChildren returns the picked records that have children, none of which is picked.
func (p Pick) WithoutChildren() []model.Record {
	hasChildren := map[string]bool{}
	for _, record := range p.All {
		hasChildren[model.ValueOf(record, "parent")] = true
	}
	for _, record := range p.Records {
		delete(hasChildren, model.ValueOf(record, "parent"))
	}
	delete(hasChildren, "")
	return slices.DeleteFunc(slices.Clone(p.Records), func(record model.Record) bool { return !hasChildren[model.ValueOf(record, "id")] })
}
