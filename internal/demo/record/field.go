package record

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/quagmt/udecimal"

	"nsx/internal/demo/company"
)

// Property is a field's entry in the metadata, in the manner of JSON Schema.
type Property struct {
	Title      string              `json:"title,omitzero"`
	Type       string              `json:"type"`
	Format     string              `json:"format,omitzero"`
	Nullable   bool                `json:"nullable,omitzero"`
	Custom     bool                `json:"x-ns-custom-field,omitzero"`
	Joinable   bool                `json:"x-n:joinable,omitzero"`
	RecordType string              `json:"x-n:recordType,omitzero"`
	Properties map[string]Property `json:"properties,omitzero"`
	Items      *Property           `json:"items,omitzero"`
}

// Reference is how one record points at another.
type Reference struct {
	ID   string `json:"id"`
	Name string `json:"refName"`
}

// field is a field of one record in memory.
type field struct {
	name string
	Property
	// get returns nil if the field is empty.
	get func() any
	// set is nil if the field is read-only.
	set func(jsontext.Value) error
}

// form is all the fields of a record or a line.
type form []field

func (f form) properties() map[string]Property {
	properties := map[string]Property{}
	for _, field := range f {
		field.Custom = strings.HasPrefix(field.name, "custentity")
		properties[field.name] = field.Property
	}
	return properties
}

func (f form) values() Values {
	values := Values{}
	for _, field := range f {
		if value := field.get(); value != nil {
			values[field.name] = value
		}
	}
	return values
}

// fill sets the fields that the data names exactly, and passes over the rest of it.
func (f form) fill(data input) error {
	for _, field := range f {
		if value, given := data[field.name]; given && field.set != nil {
			if err := field.set(value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f field) readOnly() field {
	f.set = nil
	return f
}

// scalar ties a field to a variable whose zero value is the empty field.
func scalar[T comparable](name string, p Property, at *T, show func(T) any, parse func(jsontext.Value) (T, bool)) field {
	var empty T
	p.Nullable = p.Type != "boolean"
	get := func() any {
		if *at == empty && p.Nullable {
			return nil
		}
		return show(*at)
	}
	return field{name, p, get, func(raw jsontext.Value) error {
		value, ok := empty, true
		if raw.Kind() != 'n' {
			value, ok = parse(raw)
		}
		if !ok {
			return invalidValue(name, bare(raw))
		}
		*at = value
		return nil
	}}
}

// bare returns a string's content, or any other value as it was written.
func bare(raw jsontext.Value) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func asIs[T any](value T) any { return value }

func text(name, title string, at *string) field {
	return scalar(name, Property{Title: title, Type: "string"}, at, asIs, func(raw jsontext.Value) (string, bool) {
		return bare(raw), raw.Kind() == '"' || raw.Kind() == '0'
	})
}

func flag(name, title string, at *bool) field {
	return scalar(name, Property{Title: title, Type: "boolean"}, at, asIs, func(raw jsontext.Value) (bool, bool) {
		return raw.Kind() == 't', raw.Kind() == 't' || raw.Kind() == 'f'
	})
}

// The largest quantity and amount that a write may hold. Their product fits in an int64.
const (
	maxQuantity = 100_000
	maxCents    = 10_000_000_000_00
)

func count(name, title string, at *int) field {
	return scalar(name, Property{Title: title, Type: "number"}, at, asIs, func(raw jsontext.Value) (int, bool) {
		number, err := strconv.ParseFloat(bare(raw), 64)
		return int(number), err == nil && number >= 0 && number <= maxQuantity && number == float64(int(number))
	})
}

func money(name, title string, at *company.Cents) field {
	show := func(amount company.Cents) any { return amount.Float() }
	return scalar(name, Property{Title: title, Type: "number", Format: "double"}, at, show, func(raw jsontext.Value) (company.Cents, bool) {
		amount, parseErr := udecimal.Parse(bare(raw))
		cents, sizeErr := amount.Mul64(100).RoundHAZ(0).Int64()
		return company.Cents(cents), parseErr == nil && sizeErr == nil && company.Cents(cents).Abs() <= maxCents
	})
}

func date(name, title string, at *time.Time) field {
	show := func(day time.Time) any { return day.Format(time.DateOnly) }
	return scalar(name, Property{Title: title, Type: "string", Format: "date"}, at, show, func(raw jsontext.Value) (time.Time, bool) {
		day, err := time.Parse(time.DateOnly, bare(raw))
		return day, err == nil
	})
}

func moment(name, title string, at *time.Time) field {
	show := func(moment time.Time) any { return moment.Format(time.RFC3339) }
	return scalar(name, Property{Title: title, Type: "string", Format: "date-time"}, at, show, nil).readOnly()
}

func internalID(at *int) field {
	return text("id", "Internal ID", new(strconv.Itoa(*at))).readOnly()
}

// ref is a reference to one of a table's records, given as {"id": …} or as the id alone.
func ref(c *company.Company, name, title, table string, at *int) field {
	property := Property{Title: title, Type: "object", Properties: map[string]Property{
		"id":      {Title: "Internal identifier", Type: "string"},
		"refName": {Title: "Reference Name", Type: "string"},
	}}
	show := func(id int) any { return Reference{strconv.Itoa(id), c.NameOf(table, id)} }
	f := scalar(name, property, at, show, func(raw jsontext.Value) (int, bool) {
		id, err := strconv.Atoi(bare(raw))
		return id, err == nil && c.NameOf(table, id) != ""
	})
	setID := f.set
	f.set = func(raw jsontext.Value) error {
		var object input
		if json.Unmarshal(raw, &object) == nil && object["id"] != nil {
			raw = object["id"]
		}
		return setID(raw)
	}
	return f
}
