package writes

import (
	"cmp"
	"strings"

	"nsx/internal/suiteql"
)

// lookUp is a query that asks one table for records by their externalId.
type lookUp struct {
	table string
	ids   []string
	// narrowed is set if another condition or a cap could have hidden a record.
	narrowed bool
	// items is the select list.
	items []*suiteql.Item
}

// readLookUp admits only an ungrouped query of one table, in which a row means
// a record and no row means none. Any other query settles nothing.
func readLookUp(query string) (lookUp, bool) {
	if !strings.Contains(strings.ToLower(query), "externalid") {
		return lookUp{}, false
	}
	tree, err := suiteql.Parse(query)
	if err != nil || tree.With != nil || tree.Offset != nil || tree.Limit != nil {
		return lookUp{}, false
	}
	body, ok := tree.Body.(*suiteql.Select)
	if !ok || len(body.From) != 1 || body.Where == nil || body.ConnectBy != nil {
		return lookUp{}, false
	}
	from, ok := body.From[0].(*suiteql.Table)
	if !ok || body.Having != nil || suiteql.Resolve(tree).Blocks[0].Aggregated() {
		return lookUp{}, false
	}
	asked := lookUp{table: from.Name.Name, items: body.Items}
	for _, term := range suiteql.Conjuncts(body.Where) {
		if ids := externalIDsIn(term); ids != nil && asked.ids == nil {
			asked.ids = ids
		} else {
			asked.narrowed = true
		}
	}
	if limit := cmp.Or(tree.Fetch, body.Top); limit != nil {
		rows, known := limit.Rows()
		asked.narrowed = asked.narrowed || !known || rows < len(asked.ids)
	}
	return asked, asked.ids != nil
}

// externalIDsIn returns the ids in externalid = '…' or externalid IN (…), and nil for any other condition.
func externalIDsIn(term suiteql.Expr) (ids []string) {
	var values []suiteql.Expr
	switch term := term.(type) {
	case *suiteql.Compare:
		if _, op, other, ok := term.Facing(isExternalID); ok && op == "=" {
			values = []suiteql.Expr{other}
		}
	case *suiteql.In:
		if !term.Not && isExternalID(term.X) {
			values = term.List
		}
	}
	for _, value := range values {
		literal, ok := value.(*suiteql.Literal)
		if !ok || literal.Kind != suiteql.String {
			return nil
		}
		ids = append(ids, literal.Value)
	}
	return ids
}

func isExternalID(x suiteql.Expr) bool { return isColumn(x, "externalid") }

func isColumn(x suiteql.Expr, name string) bool {
	column, ok := x.(*suiteql.Column)
	return ok && column.Name.Name == name
}

// cell returns a column of the table in a row of the result, whatever its alias, or nil.
func (l lookUp) cell(row *node, column string) *node {
	value := row.find(column)
	for _, item := range l.items {
		if isColumn(item.X, column) {
			return row.find(item.Key())
		}
		if item.Key() == column {
			value = nil // something else goes by the column's name
		}
	}
	return value
}
