package record

import (
	"slices"
	"strings"

	"nsx/internal/demo/company"
)

// Transformation is a pair of record types of which the first can become the second.
type Transformation struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// targetOf returns what a type is transformed into, or the empty type.
func targetOf(source company.Type) company.Type {
	switch source {
	case company.SalesOrder:
		return company.Invoice
	case company.Invoice:
		return company.CustomerPayment
	case company.PurchaseOrder:
		return company.Bill
	case company.Bill:
		return company.BillPayment
	}
	return ""
}

// Transformations lists those from one record type, or all if the type is empty.
func Transformations(source string) []Transformation {
	list := []Transformation{}
	for _, kind := range company.Kinds() {
		if target := targetOf(kind.Type); target != "" && (source == "" || strings.EqualFold(source, kind.RecordType)) {
			list = append(list, Transformation{kind.RecordType, target.Kind().RecordType})
		}
	}
	return list
}

// Transform makes a record of the target type from one of the source type and returns its id.
// Unless data says otherwise, an order is billed for all that is left of it, and a document is paid in full.
func Transform(c *company.Company, source Type, recordID string, target Type, data string) (int, error) {
	if !slices.Contains(Transformations(source.Name), Transformation{source.Name, target.Name}) {
		return 0, refused("The sample company cannot transform %s into %s.", source.Name, target.Name)
	}
	id, err := source.resolve(recordID)
	if err != nil {
		return 0, err
	}
	fields, err := parseOptional(data)
	if err != nil {
		return 0, err
	}
	from := company.Find(c.Transactions, id)
	if from.Approval == company.Pending {
		return 0, refused("%s is pending approval.", c.NameOf("transaction", id))
	}
	stored := blank(c, targetOf(from.Type))
	d := newDraft(c, stored)
	d.Entity, d.Subsidiary, d.Currency = from.Entity, from.Subsidiary, from.Currency
	if d.isPayment() {
		d.applied = []application{{doc: from.ID, apply: true}}
	} else {
		d.takeOrder(from)
	}
	return d.save(stored, fields)
}

// takeOrder starts an invoice or a bill with what is left to bill of an order.
func (d *draft) takeOrder(order *company.Transaction) {
	d.CreatedFrom, d.Memo = order.ID, order.Memo
	d.typed = unbilled(d.books, order)
	for _, line := range d.typed {
		d.orderLines[line.ID] = line.ID
	}
}

// unbilled returns an order's lines, less the quantities that have been billed.
func unbilled(c *company.Company, order *company.Transaction) []company.Line {
	billed := map[int]int{}
	for _, link := range c.Links {
		if link.Type == company.OrderLink && link.Previous == order.ID {
			billed[link.PreviousLine] += company.Find(c.Transactions, link.Next).Lines[link.NextLine].Quantity
		}
	}
	var lines []company.Line
	for _, line := range order.Typed() {
		left := line.Quantity - billed[line.ID]
		if left*line.Quantity > 0 { // something is left, and no more than the order was billed
			line.Foreign = line.Foreign * company.Cents(left) / company.Cents(line.Quantity)
			line.Quantity = left
			lines = append(lines, line)
		}
	}
	return lines
}

// checkOrder holds an invoice or a bill to the order that it came from.
func (d *draft) checkOrder() error {
	switch order := company.Find(d.books.Transactions, d.CreatedFrom); {
	case order == nil:
		return nil
	case d.ID == 0 && len(d.orderLines) == 0:
		return refused("%s has nothing left to bill.", d.books.NameOf("transaction", order.ID))
	case d.Entity != order.Entity:
		return invalidValue("entity", d.Entity)
	case d.Currency != order.Currency:
		return invalidValue("currency", d.Currency)
	}
	return nil
}

// linkOrder replaces the links of a stored invoice or bill to its order.
func (d *draft) linkOrder(billed *company.Transaction) {
	c := d.books
	unlink(c, billed.ID, company.OrderLink)
	for i, line := range billed.Typed() {
		if orderLine, ordered := d.orderLines[d.typed[i].ID]; ordered {
			c.Links = append(c.Links, &company.Link{
				Type: company.OrderLink, Previous: billed.CreatedFrom, PreviousLine: orderLine, Next: billed.ID, NextLine: line.ID,
				Foreign: line.Foreign.Abs(), Base: line.Base.Abs(),
			})
		}
	}
	order := company.Find(c.Transactions, billed.CreatedFrom)
	order.Billed = len(unbilled(c, order)) == 0
	order.Modified = c.Today
}
