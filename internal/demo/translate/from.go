package translate

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// from translates a block's FROM clause with its conditions. Those that hold (+) become outer joins.
func (s *scope) from(list []suiteql.TableExpr, conditions []suiteql.Expr, rowCap int) string {
	if len(list) == 0 {
		panic(invalid("FROM is missing; select from DUAL"))
	}
	var parts []string
	for _, table := range list {
		sql := s.table(table, rowCap)
		if join, ok := table.(*suiteql.Join); ok && len(list) > 1 && slices.ContainsFunc(join.Steps, keepsRightRows) {
			sql = "(" + sql + ")" // SQLite binds a comma as tightly as a JOIN
		}
		parts = append(parts, sql)
	}

	var where []string
	on := make([][]string, len(s.sources))
	for _, condition := range conditions {
		if optional := s.markedOptional(condition); optional >= 0 {
			on[optional] = append(on[optional], s.condition(condition))
		} else {
			where = append(where, s.condition(condition))
		}
	}
	if len(where) < len(conditions) && len(s.sources) != len(list) {
		panic(invalid("(+) cannot be used beside JOIN"))
	}
	var inner []string
	var outer strings.Builder
	for i, part := range parts {
		if on[i] == nil {
			inner = append(inner, part)
		} else {
			outer.WriteString(" LEFT JOIN " + part + " ON " + strings.Join(on[i], " AND "))
		}
	}
	return " FROM " + strings.Join(inner, ", ") + outer.String() + clause(" WHERE ", where, " AND ")
}

func keepsRightRows(step *suiteql.JoinStep) bool {
	return step.Kind == suiteql.RightJoin || step.Kind == suiteql.FullJoin
}

// markedOptional returns the position of the source that a condition marks with (+), or -1.
func (s *scope) markedOptional(condition suiteql.Expr) int {
	marked := -1
	suiteql.WalkBlock(condition, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok && c.Outer {
			at := slices.IndexFunc(s.sources, func(from *source) bool { return from.name == c.Qualifier() })
			if at < 0 || marked >= 0 && marked != at {
				panic(unsupported("(+) on anything but the qualified columns of one table"))
			}
			marked = at
		}
		return true
	})
	return marked
}

func (s *scope) table(table suiteql.TableExpr, rowCap int) string {
	switch table := table.(type) {
	case *suiteql.Table:
		return s.named(table, rowCap)
	case *suiteql.Derived:
		if table.Query != nil && !table.Lateral {
			return s.derived(s.parent.query(table.Query, rowCap), table.Alias.Name, table.Columns)
		}
	case *suiteql.ParenTable:
		if table.Alias.Name == "" {
			return "(" + s.table(table.X, rowCap) + ")"
		}
	case *suiteql.Join:
		parts := []string{s.table(table.First, rowCap)}
		for _, step := range table.Steps {
			parts = append(parts, s.join(step, rowCap))
		}
		return strings.Join(parts, " ")
	}
	panic(unsupported("PIVOT, LATERAL, a table function or an alias for a join"))
}

func (s *scope) join(step *suiteql.JoinStep, rowCap int) string {
	switch {
	case step.Natural || step.Using != nil || step.Kind == suiteql.CrossApply || step.Kind == suiteql.OuterApply:
		panic(unsupported("NATURAL JOIN, USING or APPLY"))
	case (step.On == nil) != (step.Kind == suiteql.CrossJoin):
		panic(invalid("every join but CROSS JOIN needs an ON"))
	case step.On == nil:
		return "JOIN " + s.table(step.Table, rowCap)
	}
	return string(step.Kind) + " " + s.table(step.Table, rowCap) + " ON " + s.condition(step.On)
}

func (s *scope) named(ref *suiteql.Table, rowCap int) string {
	name := cmp.Or(ref.Alias.Name, ref.Name.Name)
	for owner := s; owner != nil && ref.Schema == nil; owner = owner.parent {
		if cte := owner.cte; cte != nil && cte.Name.Name == ref.Name.Name {
			return s.derived(owner.parent.query(cte.Query, rowCap), name, cte.Columns)
		}
	}
	table := s.schema.Table(ref.Name.Name)
	if table == nil || ref.Schema != nil {
		panic(refusef("Record '%s' was not found.", ref.Name.Text))
	}
	if table.NameOnly() {
		panic(unsupported("a query on " + table.Name + ", of which it has only the name"))
	}
	from := &source{name: name, alias: s.newAlias(), table: table}
	for _, c := range table.Columns {
		if !c.Hidden() {
			from.columns = append(from.columns, column{name: strings.ToLower(c.Name), stored: c.Name, kind: c.Kind, origin: origin{table, c}})
		}
	}
	s.sources = append(s.sources, from)
	return `"` + table.Name + `" AS ` + from.alias
}

func (s *scope) derived(rows relation, name string, renamed []suiteql.Ident) string {
	if renamed != nil && len(renamed) != len(rows.columns) {
		panic(invalid("'%s' names %s of %d", name, table.Count(len(renamed), "column"), len(rows.columns)))
	}
	for i, ident := range renamed {
		rows.columns[i].name = ident.Name
	}
	from := &source{name: name, alias: s.newAlias(), columns: rows.columns}
	s.sources = append(s.sources, from)
	return "(" + rows.sql + ") AS " + from.alias
}

// clause returns a keyword and its list, or nothing for an empty list.
func clause(keyword string, list []string, separator string) string {
	if len(list) == 0 {
		return ""
	}
	return keyword + strings.Join(list, separator)
}
