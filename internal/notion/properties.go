package notion

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// property is one property of the pages in a result, on its way to being a column.
type property struct {
	name  string
	kind  string
	cells table.Builder
}

// propertyColumns returns a typed column for each property in the JSON cells of
// the REST API's "properties". Their names differ from those in taken.
func propertyColumns(pages *table.Column, rows int, taken []string) (columns []*table.Column) {
	var all []*property
	byName := map[string]*property{}
	add := func(row int, name, kind, text string) {
		p := byName[name]
		if p == nil {
			p = &property{name: name, kind: kind}
			all, byName[name] = append(all, p), p
		}
		if p.cells.Len() <= row { // a name that a page repeats counts once
			p.cells.Pad(row)
			p.cells.Add(text)
		}
	}
	for row := 0; row < rows && len(all) <= table.MaxColumns; row++ {
		for name, value := range gjson.Parse(pages.Text(row)).ForEach {
			kind, content := unwrapProperty(value)
			if kind == "" {
				continue
			}
			add(row, name.Str, kind, propertyText(kind, content))
			if end := content.Get("end").Str; kind == "date" && end != "" {
				add(row, name.Str+" end", kind, end)
			}
		}
	}
	if table.CheckSize(rows, len(all)+len(taken)) != nil {
		return nil
	}
	for _, p := range all {
		name := p.name
		for slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
			name += " property"
		}
		taken = append(taken, name)
		p.cells.Pad(rows)
		columns = append(columns, p.cells.Build(name, table.Text).Infer(p.hint()))
	}
	return columns
}

// hint lets Notion's type decide, so that a title such as "2026" stays text.
func (p *property) hint() table.Hint {
	switch p.kind {
	case "number":
		return table.Hint{Kind: table.Number}
	case "checkbox", "boolean":
		return table.Hint{Kind: table.Bool}
	case "date", "created_time", "last_edited_time":
		return table.Hint{Kind: table.Date}
	case "unique_id", "relation":
		return table.Hint{Kind: table.ID}
	}
	return table.Hint{Kind: table.Text}
}

// unwrapProperty opens {"type":"number","number":12}, and the same again inside a formula or a rollup.
func unwrapProperty(value gjson.Result) (kind string, content gjson.Result) {
	kind = value.Get("type").Str
	content = value.Get(gjson.Escape(kind))
	if kind == "formula" || kind == "rollup" {
		return unwrapProperty(content)
	}
	return kind, content
}

// propertyText words a property as Notion shows it. A kind that is not known stays JSON.
func propertyText(kind string, content gjson.Result) string {
	switch {
	case kind == "title", kind == "rich_text":
		return joinItems(content, "", func(run gjson.Result) string { return firstOf(run, "plain_text", "text.content") })
	case kind == "array":
		return joinItems(content, ", ", func(item gjson.Result) string { return propertyText(unwrapProperty(item)) })
	case content.IsArray():
		return joinItems(content, ", ", func(item gjson.Result) string { return propertyText("", item) })
	case kind == "unique_id":
		return strings.TrimPrefix(content.Get("prefix").Str+"-"+content.Get("number").String(), "-")
	case content.IsObject():
		return firstOf(content, "start", "name", "id", "state")
	case !content.Exists():
		return ""
	}
	return table.JSONText([]byte(content.Raw))
}

func joinItems(list gjson.Result, separator string, text func(gjson.Result) string) string {
	var texts []string
	for _, item := range list.Array() {
		texts = append(texts, text(item))
	}
	return strings.Join(texts, separator)
}

func firstOf(object gjson.Result, paths ...string) string {
	for _, path := range paths {
		if value := object.Get(path); value.Type == gjson.String {
			return value.Str
		}
	}
	return object.Raw
}

// table types the columns. Notion's SQL says nothing of what a number means, so that goes by names, as for an imported file.
func (a *answer) table() *table.Table {
	t, _ := a.rows.Table()
	var names []string
	for i, column := range t.Columns {
		t.Columns[i] = column.Infer(guess.Hint(column.Name))
		names = append(names, column.Name)
	}
	if at := slices.Index(names, "properties"); at >= 0 {
		t = table.New(append(t.Columns, propertyColumns(t.Columns[at], a.rows.Len(), names)...)...)
	}
	return guess.Meaning(t)
}
