package report

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
)

// Report is the payload of ns_runReport.
type Report struct {
	Rows    Rows     `json:"reportData"`
	Columns []Column `json:"reportColumns"`
	// Currency is a symbol, which only some accounts send.
	Currency string `json:"currency,omitzero"`
	Title    string `json:"title"`
}

// Column is a column of amounts or, in a detail report, of text. Only its id is unique.
type Column struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Path  string `json:"path"`
}

// Row is a section, a group, an account, or the nameless detail under an account.
type Row struct {
	Label    *string `json:"label"`
	Alias    *string `json:"alias"`
	IsDetail bool    `json:"isDetailLine"`
	// Name is what the connector calls the row's value.
	Name *string `json:"value"`
	// Parent is the alias of the row above this one in the tree.
	Parent      *string `json:"parent"`
	SummaryLine *string `json:"summaryLine"`
	OpeningLine *string `json:"openingLine"`
	Summary     []Cell  `json:"summaryLineValues,omitzero"`
	Detail      []Cell  `json:"detailLineValues,omitzero"`
}

// Cell is sent as an object with one member: an amount, a text or null, under the id of its column.
type Cell struct {
	column string
	value  jsontext.Token
}

// MarshalJSONTo writes the cell.
func (c Cell) MarshalJSONTo(out *jsontext.Encoder) error {
	for _, token := range []jsontext.Token{jsontext.BeginObject, jsontext.String(c.column), c.value, jsontext.EndObject} {
		if err := out.WriteToken(token); err != nil {
			return err
		}
	}
	return nil
}

func amountValue(amount company.Cents) jsontext.Token { return jsontext.Float(amount.Float()) }

func textValue(text string) jsontext.Token {
	if text == "" {
		return jsontext.Null
	}
	return jsontext.String(text)
}

// Rows are sent as an object with the keys "0", "1" and so on.
type Rows []Row

// MarshalJSONTo writes the rows in order.
func (rows Rows) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i, row := range rows {
		if err := out.WriteToken(jsontext.String(strconv.Itoa(i))); err != nil {
			return err
		}
		if err := json.MarshalEncode(out, row); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

// amounts holds a row's figures by column. A missing one is blank.
type amounts map[int]company.Cents

// add adds other, times a sign, and returns the receiver.
func (a amounts) add(sign company.Cents, other amounts) amounts {
	for column, amount := range other {
		a[column] += sign * amount
	}
	return a
}

// node is a named row. One without children is followed by a detail row.
type node struct {
	name     string
	amounts  amounts
	children []node
}

func group(name string, children []node) node {
	total := amounts{}
	for _, child := range children {
		total.add(1, child.amounts)
	}
	return node{name: name, amounts: total, children: children}
}

// sheet is a report being written.
type sheet struct {
	columns []Column
	rows    Rows
}

// newSheet starts a report whose columns are labelled with their ids.
func newSheet(ids ...string) *sheet {
	s := &sheet{}
	for _, id := range ids {
		s.columns = append(s.columns, Column{ID: id, Label: id, Path: id})
	}
	return s
}

func (s *sheet) summary(label, alias, name, parent string, figures amounts) {
	s.summaryOf(label, alias, name, parent, s.cells(figures))
}

func (s *sheet) summaryOf(label, alias, name, parent string, cells []Cell) {
	s.rows = append(s.rows, Row{Label: orNull(label), Alias: orNull(alias), Name: orNull(name), Parent: orNull(parent), Summary: cells})
}

func (s *sheet) detail(parent string, cells []Cell) {
	s.rows = append(s.rows, Row{IsDetail: true, Parent: &parent, Detail: cells})
}

func (s *sheet) nodes(alias, parent string, nodes ...node) {
	for _, n := range nodes {
		s.summary("", alias, n.name, parent, n.amounts)
		s.nodes(alias, alias, n.children...)
		if len(n.children) == 0 {
			s.detail(alias, s.cells(n.amounts))
		}
	}
}

func (s *sheet) cells(figures amounts) []Cell {
	cells := make([]Cell, len(s.columns))
	for i, column := range s.columns {
		cells[i] = Cell{column.ID, jsontext.Null}
		if amount, has := figures[i]; has {
			cells[i].value = amountValue(amount)
		}
	}
	return cells
}

// lastCells puts values into the last columns, and leaves those before them blank.
func (s *sheet) lastCells(values ...jsontext.Token) []Cell {
	cells := s.cells(nil)
	for i, value := range values {
		cells[len(cells)-len(values)+i].value = value
	}
	return cells
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
