package redact

import (
	"github.com/tidwall/gjson"

	"nsx/internal/rawjson"
)

// grid is a table whose rows are arrays. Without columns, its first row may name them.
type grid struct {
	columns [][]byte
	begun   bool
}

// headers are the lists of columns in one object.
type headers struct {
	// named is the list under a usual name for one, such as "columns".
	named [][]byte
	// byWidth has the others that name personal data, ids or amounts, by their length.
	byWidth map[int][][]byte
}

// columnsOfRows returns the headings for the array of rows that comes next. Servers put them
// under all sorts of names, beside the rows or beside the object that holds the rows.
func (w *walker) columnsOfRows(others *siblings) [][]byte {
	near := w.headersAmong(others)
	if near.named != nil {
		return near.named
	}
	first, err := rawjson.NewDecoder(w.ahead()[1:]).ReadValue()
	if err != nil || first.Kind() != '[' {
		return nil
	}
	row := gjson.ParseBytes(first).Array()
	if w.headerIn(row) != nil {
		return nil // the rows bring their own
	}
	if near.byWidth[len(row)] == nil && others.outer != nil {
		near = w.headersAmong(others.outer)
	}
	return near.byWidth[len(row)]
}

func (w *walker) headersAmong(others *siblings) *headers {
	if others.headers != nil {
		return others.headers
	}
	others.headers = &headers{byWidth: map[int][][]byte{}}
	for _, value := range w.sibling(others, "columns", "cols", "columnnames", "columnheaders", "headers", "header", "fields", "keys", "schema", "meta", "metadata") {
		for _, inner := range []string{"columns", "fields"} {
			if value.IsObject() && value.Get(inner).IsArray() {
				value = value.Get(inner)
			}
		}
		if value.IsArray() {
			others.headers.named = headingsIn(value)
			break
		}
	}
	const deepestList = 2 // as in manifest.schema.columns
	for _, value := range others.values {
		w.findHeaders(others.headers, value, deepestList)
	}
	return others.headers
}

func (w *walker) findHeaders(found *headers, value gjson.Result, depth int) {
	switch {
	case value.IsArray():
		if columns := headingsIn(value); found.byWidth[len(columns)] == nil && w.personal.isHeader(columns) {
			found.byWidth[len(columns)] = columns
		}
	case value.IsObject() && depth > 0:
		for _, member := range value.ForEach {
			w.findHeaders(found, member, depth-1)
		}
	}
}

// headingsIn reads a list of names, or of objects that describe a column each.
func headingsIn(list gjson.Result) (columns [][]byte) {
	for _, column := range list.Array() {
		heading := column.Str
		if column.IsObject() {
			heading = firstText(gjson.GetMany(column.Raw, "label", "name", "Name", "title", "header", "columnName", "column_name", "field", "key", "id", "text"))
		}
		columns = append(columns, []byte(heading))
	}
	return columns
}

// headerIn returns the texts of a first row, if they name the columns.
func (w *walker) headerIn(row []gjson.Result) (columns [][]byte) {
	for _, value := range row {
		if value.IsObject() || value.IsArray() {
			value = gjson.Result{Type: gjson.String, Str: firstText(gjson.GetMany(value.Raw, "value", "v", "text", "0.plain_text", "0.text.content"))}
		}
		columns = append(columns, []byte(value.String()))
	}
	if !w.personal.isHeader(columns) {
		return nil
	}
	return columns
}
