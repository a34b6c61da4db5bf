package writes

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/suiteql"
)

// lookUp is a query whose rows show records of one table by their externalId.
type lookUp struct {
	table string
	// ids are those that it asks for, if it is a plain search of the table.
	ids []string
	// narrowed is set if another condition or a cap could have hidden one of those.
	narrowed bool
	// keys gives the result's key for each column of the table that it has.
	keys map[string]string
}

// mayShowExternalIDs spares most queries a second parse.
func mayShowExternalIDs(query string) bool {
	return strings.Contains(strings.ToLower(query), "externalid") || strings.Contains(query, "*")
}

// readLookUp admits a query that selects a table's externalid or searches by it. Any other settles nothing.
func readLookUp(query string) (lookUp, bool) {
	tree, err := suiteql.Parse(query)
	if err != nil {
		return lookUp{}, false
	}
	body, ok := tree.Body.(*suiteql.Select)
	if !ok {
		return lookUp{}, false
	}
	analysis := suiteql.Resolve(tree)
	if table, ok := soleTable(tree, body); ok && !analysis.Blocks[0].Aggregated() {
		return readSearch(tree, body, table), true
	}
	at := slices.IndexFunc(body.Items, func(item *suiteql.Item) bool { return analysis.Base(item.X).Name == "externalid" })
	if at < 0 {
		return lookUp{}, false
	}
	source := analysis.Base(body.Items[at].X)
	asked := lookUp{table: source.Table(), keys: map[string]string{}}
	for _, item := range body.Items {
		if field := analysis.Base(item.X); field.Relation == source.Relation {
			asked.keys[field.Name] = item.Key()
		}
	}
	return asked, true
}

// soleTable returns the table of a query in which a row means a record and no row means none.
func soleTable(tree *suiteql.Query, body *suiteql.Select) (string, bool) {
	if tree.With != nil || len(body.From) != 1 || body.ConnectBy != nil || body.Having != nil {
		return "", false
	}
	from, ok := body.From[0].(*suiteql.Table)
	if !ok {
		return "", false
	}
	return from.Name.Name, true
}

func readSearch(tree *suiteql.Query, body *suiteql.Select, table string) lookUp {
	asked := lookUp{table: table, narrowed: tree.Offset != nil || tree.Limit != nil, keys: map[string]string{}}
	for _, column := range [...]string{"id", "externalid", "recordtype"} {
		if key := keyOf(body.Items, column); key != "" {
			asked.keys[column] = key
		}
	}
	if body.Where == nil {
		return asked
	}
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
	return asked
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

// keyOf returns the key that a column has in the result if it is there, whatever its alias, or "".
func keyOf(items []*suiteql.Item, column string) string {
	key := column // SELECT * gives a column its own name
	for _, item := range items {
		if isColumn(item.X, column) {
			return item.Key()
		}
		if item.Key() == column {
			key = "" // something else goes by the column's name
		}
	}
	return key
}

// recordRow is what a row says of a record. Either part may be empty.
type recordRow struct{ id, recordType string }

// records returns the rows by their externalId. Those that have none are under "".
func (l lookUp) records(rows []*node) map[string][]recordRow {
	shown := map[string][]recordRow{}
	for _, row := range rows {
		cell := func(column string) *node {
			if key, ok := l.keys[column]; ok {
				return row.find(key)
			}
			return nil
		}
		externalID := cell("externalid").word()
		if row.is('{') && cell("externalid") == nil && len(l.ids) == 1 {
			externalID = l.ids[0]
		}
		shown[externalID] = append(shown[externalID], recordRow{id: cell("id").word(), recordType: cell("recordtype").word()})
	}
	return shown
}
