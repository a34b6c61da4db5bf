package rows

import (
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/table"
)

// Record makes one row of a record. A reference gives two columns, "entity" for
// its name and "entity.id"; a sublist stays JSON. It returns [table.ErrNotRows]
// for a payload that is no record.
func Record(payload string, account Account) (*table.Table, error) {
	value, err := newDecoder(payload).ReadValue()
	if err != nil || value.Kind() != '{' {
		return nil, table.ErrNotRows
	}
	fields := members(value)
	for _, field := range fields {
		if field.name == "data" && field.value.Kind() == '{' {
			fields = members(field.value)
		}
	}
	var r record
	r.add("", fields, 0)
	if len(r.columns) == 0 {
		return nil, table.ErrNotRows
	}
	if err := table.CheckSize(1, len(r.columns)); err != nil {
		return nil, err
	}
	t := account.byName(table.New(r.columns...), r.quoted, false)
	t.Completeness = table.Complete
	return t, nil
}

type member struct {
	name  string
	value jsontext.Value
}

func members(object jsontext.Value) (all []member) {
	decoder := newDecoder(string(object))
	_ = eachMember(decoder, func(name string) error { // the object has been read once already
		value, err := decoder.ReadValue()
		all = append(all, member{name, value.Clone()})
		return err
	})
	return all
}

type record struct {
	columns []*table.Column
	quoted  []bool
}

func (r *record) add(parent string, fields []member, depth int) {
	const deepest = 3
	for _, field := range fields {
		name := parent + "." + field.name
		switch {
		case field.name == "links" && field.value.Kind() == '[', len(r.columns) > table.MaxColumns:
			continue
		case parent == "":
			name = field.name
		case field.name == "refName":
			name = parent
		}
		if field.value.Kind() == '{' && depth < deepest {
			r.add(name, members(field.value), depth+1)
			continue
		}
		var cell table.Builder
		cell.Add(table.JSONText(field.value))
		r.columns = append(r.columns, cell.Build(name, table.Text))
		r.quoted = append(r.quoted, field.value.Kind() == '"')
	}
}
