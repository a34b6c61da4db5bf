// Package translate turns a SuiteQL tree into SQLite's SQL over the sample
// company. It keeps Oracle's meaning and NetSuite's traps, and refuses what it
// cannot carry over.
package translate

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
	"nsx/internal/suiteql"
)

// Statement is a translated query.
type Statement struct {
	SQL string
	// Columns are the names of the output, in lower case and all different.
	Columns []string
}

// Query translates a query that was read from src. Its error is worded as NetSuite would word it.
func Query(src *suiteql.Source, q *suiteql.Query, schema tables.Schema) (statement Statement, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause
		default:
			panic(cause)
		}
	}()
	root := &scope{translator: &translator{src: src, schema: schema, functions: oracle.Functions()}}
	rows := root.query(q, uncapped)
	statement.SQL = rows.sql
	for i, column := range rows.columns {
		name := column.name
		for n := 1; name == "" || slices.Contains(statement.Columns, name); n++ {
			name = fmt.Sprintf("%s_%d", column.name, n)
			if column.name == "" {
				name = fmt.Sprint("expr", i+n)
			}
		}
		statement.Columns = append(statement.Columns, name)
	}
	return statement, nil
}

// refusal leaves the translation by a panic, which Query recovers.
type refusal string

func (r refusal) Error() string { return "Search error occurred: " + string(r) }

func refusef(format string, args ...any) refusal { return refusal(fmt.Sprintf(format, args...)) }

// invalid is a query that Oracle rejects too.
func invalid(format string, args ...any) refusal {
	return "Invalid or unsupported search: " + refusef(format, args...)
}

// unsupported is something that NetSuite may well run.
func unsupported(what string) refusal {
	return refusef("The sample company cannot run %s.", what)
}

// translator is what all the blocks of one query share.
type translator struct {
	src       *suiteql.Source
	schema    tables.Schema
	functions []oracle.Function
	aliases   int
}

// maxSources stops a chain of WITH queries, each of which is written out wherever it is used, from growing without end.
const maxSources = 1000

func (t *translator) newAlias() string {
	t.aliases++
	if t.aliases > maxSources {
		panic(unsupported(fmt.Sprintf("a query of over %d tables and subqueries", maxSources)))
	}
	return fmt.Sprint("s", t.aliases)
}

// relation is a translated query. In its SQL the columns are named c0, c1 and so on.
type relation struct {
	sql     string
	columns []column
}

// query translates a query that stands inside s. A cap comes from a ROWNUM filter further out.
func (s *scope) query(q *suiteql.Query, rowCap int) relation {
	if q.Siblings {
		panic(unsupported("ORDER SIBLINGS BY"))
	}
	for _, cte := range q.With {
		s = &scope{translator: s.translator, parent: s, cte: cte}
	}
	// NetSuite ignores OFFSET, so nothing here reads it.
	if q.Fetch != nil {
		rowCap = uncapped
	}
	block, ok := q.Body.(*suiteql.Select)
	if !ok {
		return s.finish(s.body(q.Body, rowCap), q)
	}
	if _, rolled := splitRollup(block.GroupBy); rolled != nil {
		return s.rollup(block, q, rowCap)
	}
	return s.block(block, q, rowCap, nil)
}

// finish applies a query's ORDER BY and FETCH to rows that come from more than one block.
func (s *scope) finish(rows relation, q *suiteql.Query) relation {
	if q.OrderBy == nil && q.Fetch == nil {
		return rows
	}
	outer := s.inner()
	from := outer.derived(rows, "", nil)
	items := outer.star("")
	return relation{"SELECT " + selectList(items) + " FROM " + from + outer.tail(q, nil, items), columnsOf(items)}
}

func (s *scope) body(body suiteql.Body, rowCap int) relation {
	switch body := body.(type) {
	case *suiteql.Query:
		return s.query(body, rowCap)
	case *suiteql.SetOp:
		operands := make([]relation, len(body.Operands))
		for i, operand := range body.Operands {
			operands[i] = s.body(operand, rowCap)
		}
		return stack(operands, body.Ops)
	}
	return s.query(&suiteql.Query{Body: body}, rowCap)
}

// stack joins relations by set operators, from left to right.
func stack(operands []relation, ops []string) relation {
	operators := map[string]string{"union": "UNION", "union all": "UNION ALL", "intersect": "INTERSECT", "minus": "EXCEPT", "except": "EXCEPT"}
	all := operands[0]
	parts := []string{"SELECT * FROM (" + all.sql + ")"}
	for i, op := range ops {
		next := operands[i+1]
		if operators[op] == "" {
			panic(unsupported(strings.ToUpper(op)))
		}
		if len(next.columns) != len(all.columns) {
			panic(invalid("the two sides of %s differ in their number of columns", strings.ToUpper(op)))
		}
		for j, column := range next.columns {
			all.columns[j].kind = sameKind(all.columns[j].kind, column.kind)
			if column.origin != all.columns[j].origin {
				all.columns[j].origin = origin{}
			}
		}
		parts = append(parts, operators[op], "SELECT * FROM ("+next.sql+")")
	}
	all.sql = strings.Join(parts, " ")
	return all
}
