// Package record reads and writes the sample company's records as NetSuite's
// REST service does: an unknown field is dropped in silence, null clears a
// field, and a sublist line with no matching key is appended.
package record

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
)

// Error is a refusal by the REST service.
type Error struct {
	Status int
	Code   string
	Detail string
}

func (e *Error) Error() string { return e.Detail }

func refused(format string, args ...any) error {
	return &Error{Status: http.StatusBadRequest, Code: "USER_ERROR", Detail: "Error while accessing a resource. " + fmt.Sprintf(format, args...)}
}

func missing(label string) error { return refused("Please enter value(s) for: %s.", label) }

func duplicate() error { return refused("This entity already exists.") }

func invalidValue(field string, value any) error {
	return &Error{Status: http.StatusBadRequest, Code: "INVALID_CONTENT", Detail: fmt.Sprintf("Invalid Field Value %v for the following field: %s", value, field)}
}

// NoSuchType is the refusal of a record type or table that does not exist.
func NoSuchType(name string) error {
	return &Error{Status: http.StatusNotFound, Code: "NONEXISTENT_ID", Detail: fmt.Sprintf("Record type '%s' does not exist.", name)}
}

// Values are a record's fields by name, as they go over the wire.
type Values map[string]any

// input is the object that a write sent.
type input map[string]jsontext.Value

// Type is a record type of one company.
type Type struct {
	Name string
	// Properties describes the fields. Nothing in it says which are required.
	Properties map[string]Property

	// find returns the id of the record with an internal or an external id, or 0.
	find func(id int, externalID string) int
	read func(id int) Values
	// write changes a record, or creates one if the id is 0. It changes nothing if it fails.
	write func(id int, data input) (int, error)
}

// Types returns the record types of a company.
func Types(c *company.Company) []Type {
	types := []Type{entityType(c, "customer", &c.Customers), entityType(c, "vendor", &c.Vendors)}
	for _, kind := range company.Kinds() {
		types = append(types, transactionType(c, kind))
	}
	slices.SortFunc(types, func(a, b Type) int { return strings.Compare(a.Name, b.Name) })
	return types
}

// TypeNamed returns the record type of a REST name, such as vendorbill, in any letter case.
func TypeNamed(c *company.Company, name string) (Type, error) {
	for _, t := range Types(c) {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
	}
	return Type{}, NoSuchType(name)
}

// Get returns a record without its empty fields. If fields lists some, between
// commas, only those return; a name with a space before it matches none.
func (t Type) Get(recordID, fields string) (Values, error) {
	id, err := t.resolve(recordID)
	if err != nil {
		return nil, err
	}
	values, wanted := t.read(id), strings.Split(fields, ",")
	for name := range values {
		if fields != "" && !slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, name) }) {
			delete(values, name)
		}
	}
	return values, nil
}

// Create stores a new record from a JSON object and returns its id.
func (t Type) Create(data string) (int, error) { return t.store(0, data) }

// Update changes the fields that a JSON object names and returns the record's id.
func (t Type) Update(recordID, data string) (int, error) {
	id, err := t.resolve(recordID)
	if err != nil {
		return 0, err
	}
	return t.store(id, data)
}

func (t Type) store(id int, data string) (int, error) {
	fields, err := parse(data)
	if err != nil {
		return 0, err
	}
	return t.write(id, fields)
}

func parse(data string) (input, error) {
	var fields input
	if err := json.Unmarshal([]byte(data), &fields); err != nil || fields == nil {
		return nil, &Error{Status: http.StatusBadRequest, Code: "INVALID_CONTENT", Detail: "Invalid content in the request body."}
	}
	return fields, nil
}

func parseOptional(data string) (input, error) { return parse(cmp.Or(data, "{}")) }

// resolve takes an internal id, or an external one after "eid:".
func (t Type) resolve(recordID string) (int, error) {
	var found int
	if externalID, is := strings.CutPrefix(recordID, "eid:"); is && externalID != "" {
		found = t.find(0, externalID)
	} else if id, err := strconv.Atoi(recordID); err == nil {
		found = t.find(id, "")
	}
	if found == 0 {
		return 0, &Error{Status: http.StatusNotFound, Code: "NONEXISTENT_ID", Detail: "Record does not exist."}
	}
	return found, nil
}
