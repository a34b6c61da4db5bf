package translate

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
	"nsx/internal/suiteql"
)

// scope holds the names of one SELECT block, or the name of one WITH query.
type scope struct {
	*translator
	parent  *scope
	cte     *suiteql.CTE
	sources []*source

	// cut is set once the block's rows have been numbered and capped.
	cut *cut
	// outputs can be named in ORDER BY.
	outputs []item
	// groups is the SQL of each GROUP BY expression, and loose lists the
	// columns that were read outside those and outside any aggregate.
	groups []string
	loose  []string
	// rolledUp is the SQL of the expressions that are NULL on this level of a ROLLUP.
	rolledUp []string
}

func (s *scope) inner() *scope { return &scope{translator: s.translator, parent: s} }

// source is a table or subquery in FROM.
type source struct {
	// name is what the query calls it, and alias what our SQL does.
	name, alias string
	// table is nil for a subquery.
	table   *tables.Table
	columns []column
}

type column struct {
	name string
	// stored is its name in our SQL.
	stored string
	kind   oracle.Kind
	origin origin
}

// origin is the table column that a value comes from unchanged, if there is one.
type origin struct {
	table  *tables.Table
	column *tables.Column
}

// value is a translated expression.
type value struct {
	sql    string
	kind   oracle.Kind
	origin origin
	// beside reads a hidden column of the same row. It is nil unless the value is a table's own column.
	beside func(hidden string) string
}

func (s *scope) column(ref *suiteql.Column) value {
	name, qualifier := ref.Name.Name, ref.Qualifier()
	for owner := s; owner != nil; owner = owner.parent {
		if found, ok := owner.find(qualifier, name); ok {
			return found
		}
		if found, ok := owner.output(name); ok && qualifier == "" {
			return owner.outputs[found].value
		}
	}
	if len(s.sources) == 1 && s.sources[0].table != nil && qualifier == "" {
		panic(noField(name, s.sources[0]))
	}
	panic(s.unknown(strings.TrimPrefix(qualifier+"."+name, ".")))
}

func (s *scope) find(qualifier, name string) (found value, ok bool) {
	for _, from := range s.sources {
		if qualifier != "" && from.name != qualifier {
			continue
		}
		for _, c := range from.columns {
			if c.name != name {
				continue
			}
			if ok {
				panic(invalid("the column '%s' is ambiguous", name))
			}
			found, ok = s.read(from, c), true
		}
		if qualifier != "" && !ok {
			panic(noField(name, from))
		}
	}
	return found, ok
}

func (s *scope) output(name string) (at int, ok bool) {
	at = slices.IndexFunc(s.outputs, func(i item) bool { return i.name == name })
	return at, at >= 0
}

func (s *scope) read(from *source, c column) value {
	reference := func(stored string) string {
		s.loose = append(s.loose, c.name)
		return s.cut.export(fmt.Sprintf(`%s."%s"`, from.alias, stored))
	}
	v := value{sql: reference(c.stored), kind: c.kind, origin: c.origin}
	if from.table != nil {
		v.beside = reference
	}
	return v
}

func noField(name string, from *source) refusal {
	record := from.name
	if from.table != nil {
		record = strings.ToLower(from.table.Name)
	}
	return refusef("Field '%s' for record '%s' was not found.", name, record)
}

func (s *scope) unknown(identifier string) refusal {
	var available []string
	for _, from := range s.sources {
		if from.table != nil {
			available = append(available, from.name+"="+strings.ToLower(from.table.Name))
		} else if from.name != "" {
			available = append(available, from.name)
		}
	}
	return refusef("Unknown identifier '%s'. Available identifiers are: {%s}", identifier, strings.Join(available, ", "))
}

// star returns every column of the source with a name, or of all sources.
func (s *scope) star(qualifier string) []item {
	var items []item
	for _, from := range s.sources {
		if qualifier == "" || from.name == qualifier {
			for _, c := range from.columns {
				items = append(items, item{c.name, s.grouped(func() value { return s.read(from, c) })})
			}
		}
	}
	if items == nil {
		panic(s.unknown(qualifier))
	}
	return items
}

// grouped translates an expression, whose columns are not loose if the block groups by it.
func (s *scope) grouped(translate func() value) value {
	before := len(s.loose)
	v := translate()
	if slices.Contains(s.groups, v.sql) {
		s.loose = s.loose[:before]
	} else if slices.Contains(s.rolledUp, v.sql) {
		s.loose, v = s.loose[:before], value{sql: "NULL", kind: v.kind, origin: v.origin}
	}
	return v
}

// perRow lets an aggregate's arguments read any column, until restore is called.
func (s *scope) perRow() (restore func()) {
	before, rolledUp := len(s.loose), s.rolledUp
	s.rolledUp = nil
	return func() { s.loose, s.rolledUp = s.loose[:before], rolledUp }
}
