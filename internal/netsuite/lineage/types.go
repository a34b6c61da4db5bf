package lineage

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Types returns the codes of the transaction types that filters ask for, for the rows of an origin.
func (r *Rows) Types(o Origin) []string {
	if r.a.Exhausted() {
		return nil
	}
	given := r.given(o)
	var codes []string
	for _, header := range r.Tables {
		if header.Table != model.Transactions || !r.Same(DocumentOf(header), DocumentOf(o.Relation)) {
			continue
		}
		if code, ok := given[r.root(header.Field("type"))]; ok {
			return []string{code}
		}
		if asked := r.typesOf(header); r.a.Spend(len(asked)) {
			codes = append(codes, asked...)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// HasJournals reports whether filters ask for journals, on which every line is a main line.
func (r *Rows) HasJournals(o Origin) bool { return slices.Contains(r.Types(o), model.Journal) }

func (r *Rows) typesOf(header *suiteql.Relation) []string {
	if codes, ok := r.types[header]; ok {
		return codes
	}
	isType := func(x suiteql.Expr) bool {
		f, _ := r.a.keyField(x)
		f = r.source(f)
		return f.Relation == header && model.TypeColumns.Has(f.Name)
	}
	var codes []string
	for _, b := range r.order {
		for _, f := range b.Filters {
			codes = r.appendTypes(codes, f.X, isType)
		}
	}
	if r.types == nil {
		r.types = map[*suiteql.Relation][]string{}
	}
	r.types[header] = codes
	return codes
}

func (r *Rows) appendTypes(codes []string, test suiteql.Expr, isType func(suiteql.Expr) bool) []string {
	if !r.a.Spend(1) {
		return codes
	}
	var values []suiteql.Expr
	switch test := suiteql.Unparen(test).(type) {
	case *suiteql.Logical:
		for _, term := range test.Terms {
			codes = r.appendTypes(codes, term, isType)
		}
	case *suiteql.In:
		if !test.Not && isType(test.X) {
			values = test.List
		}
	case *suiteql.Compare:
		if _, op, other, ok := test.Facing(isType); ok && op == "=" {
			values = []suiteql.Expr{other}
		}
	}
	for _, value := range values {
		if text, ok := suiteql.Unparen(value).(*suiteql.Literal); ok && text.Kind == suiteql.String {
			// A status reads VendBill:A, or just A.
			name, _, _ := strings.Cut(text.Value, ":")
			if known, _ := model.FindType(name); len(name) > 1 {
				codes = append(codes, cmp.Or(known.Code, name))
			}
		}
	}
	return codes
}
