package record

import (
	"cmp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
)

// editor is one line as a person sees it, with amounts the way round that they are typed.
type editor struct {
	form
	// finish checks the fields once data has filled them, and writes them to the line.
	finish func(data input) error
}

func (d *draft) sublists() form {
	hasItem := func(line company.Line) bool { return line.Item != 0 }
	noItem := func(line company.Line) bool { return line.Item == 0 }
	switch d.Type {
	case company.CustomerPayment, company.BillPayment:
		return form{d.applySublist()}
	case company.Journal:
		return form{d.sublist("line", "Lines", noItem, d.journalLine)}
	case company.Bill:
		return form{d.sublist("item", "Items", hasItem, d.itemLine), d.sublist("expense", "Expenses", noItem, d.expenseLine)}
	}
	return form{d.sublist("item", "Items", hasItem, d.itemLine)}
}

// sublist is the field {"items": [...]} over the lines that it holds. No write deletes a line.
func (d *draft) sublist(name, title string, holds func(company.Line) bool, edit func(*company.Line) editor) field {
	property := sublistProperty(title, edit(&company.Line{}).form)
	if d.Payable() && name == "item" {
		property.Properties["items"].Items.Properties["orderLine"] = Property{Title: "Order Line", Type: "integer"}
	}
	get := func() any {
		var items []Values
		for _, line := range d.typed {
			if holds(line) {
				values := edit(&line).values()
				values["line"] = line.ID
				if orderLine, ordered := d.orderLines[line.ID]; ordered {
					values["orderLine"] = orderLine
				}
				items = append(items, values)
			}
		}
		return listed(items)
	}
	set := func(raw jsontext.Value) error {
		return eachLine(name, raw, func(data input) error {
			line, err := d.lineFor(data, holds)
			if err != nil {
				return err
			}
			fields := edit(line)
			if err := fields.fill(data); err != nil {
				return err
			}
			return fields.finish(data)
		})
	}
	return field{name: name, Property: property, get: get, set: set}
}

func sublistProperty(title string, line form) Property {
	schema := Property{Type: "object", Properties: line.properties()}
	schema.Properties["line"] = Property{Title: "Line", Type: "integer"}
	return Property{Title: title, Type: "object", Properties: map[string]Property{"items": {Type: "array", Items: &schema}}}
}

// listed returns a sublist's value, which is nil if it has no lines.
func listed(items []Values) any {
	if items == nil {
		return nil
	}
	return Values{"items": items}
}

// eachLine passes the lines that a write sent for a sublist to store, until one fails.
func eachLine(sublist string, raw jsontext.Value, store func(input) error) error {
	var sent struct {
		Items []input `json:"items"`
	}
	if err := json.Unmarshal(raw, &sent); err != nil {
		return invalidValue(sublist, raw)
	}
	for _, data := range sent.Items {
		if err := store(data); err != nil {
			return err
		}
	}
	return nil
}

// lineFor returns the line whose key the data names, or else a new last line.
func (d *draft) lineFor(data input, holds func(company.Line) bool) (*company.Line, error) {
	const unnumbered = -1
	byOrder := data["orderLine"] != nil
	for i, line := range d.typed {
		orderLine, ordered := d.orderLines[line.ID]
		sameOrderLine := ordered && bare(data["orderLine"]) == strconv.Itoa(orderLine)
		sameLine := !byOrder && line.ID != unnumbered && bare(data["line"]) == strconv.Itoa(line.ID)
		if holds(line) && (sameOrderLine || sameLine) {
			return &d.typed[i], nil
		}
	}
	if byOrder {
		return nil, invalidValue("orderLine", bare(data["orderLine"]))
	}
	d.typed = append(d.typed, company.Line{ID: unnumbered})
	return &d.typed[len(d.typed)-1], nil
}

// sign turns a typed amount into debit minus credit.
func (d *draft) sign() int {
	if d.Type == company.Invoice || d.Type == company.SalesOrder {
		return -1
	}
	return 1
}

func (d *draft) itemLine(line *company.Line) editor {
	quantity, amount := d.sign()*line.Quantity, company.Cents(d.sign())*line.Foreign
	return editor{
		append(form{
			ref(d.books, "item", "Item", "item", &line.Item),
			text("description", "Description", &line.Memo),
			count("quantity", "Quantity", &quantity),
			money("rate", "Rate", &line.Price),
			money("amount", "Amount", &amount),
		}, d.segments(line)...),
		func(data input) error {
			if line.Item == 0 {
				return missing("Item")
			}
			item := company.Find(d.books.Items, line.Item)
			if data["orderLine"] == nil { // a quantity of 0 leaves an order's line unbilled
				quantity = cmp.Or(quantity, 1)
			}
			if data["item"] != nil {
				line.Account = item.Account
			}
			if line.Price == 0 && amount == 0 && data["rate"] == nil && data["amount"] == nil {
				line.Price = d.listPrice(item)
			}
			if data["amount"] == nil && (amount == 0 || data["rate"] != nil || data["quantity"] != nil && line.Price != 0) {
				amount = line.Price * company.Cents(quantity)
			}
			line.Quantity, line.Foreign = d.sign()*quantity, company.Cents(d.sign())*amount
			return nil
		},
	}
}

func (d *draft) listPrice(item *company.Item) company.Cents {
	currency := d.Currency
	if entity := d.books.Entity(d.Entity); entity != nil {
		currency = cmp.Or(currency, entity.Currency)
	}
	return d.books.Rate(company.USD, cmp.Or(currency, company.USD), d.Date).Convert(item.Price)
}

func (d *draft) expenseLine(line *company.Line) editor {
	return editor{
		append(d.ledgerFields(line), money("amount", "Amount", &line.Foreign)),
		func(input) error { return d.checkAccount(line) },
	}
}

func (d *draft) journalLine(line *company.Line) editor {
	debit, credit := max(line.Foreign, 0), max(-line.Foreign, 0)
	return editor{
		append(d.ledgerFields(line), money("debit", "Debit", &debit), money("credit", "Credit", &credit), ref(d.books, "entity", "Name", "entity", &line.Entity)),
		func(input) error {
			line.Foreign = debit - credit
			return d.checkAccount(line)
		},
	}
}

func (d *draft) ledgerFields(line *company.Line) form {
	return append(d.segments(line), ref(d.books, "account", "Account", "account", &line.Account), text("memo", "Memo", &line.Memo))
}

func (d *draft) segments(line *company.Line) form {
	return form{
		ref(d.books, "department", "Department", "department", &line.Department),
		ref(d.books, "class", "Class", "classification", &line.Class),
		ref(d.books, "location", "Location", "location", &line.Location),
	}
}

func (d *draft) checkAccount(line *company.Line) error {
	if line.Account == 0 {
		return missing("Account")
	}
	if !takesPostings(company.Find(d.books.Accounts, line.Account)) {
		return invalidValue("account", line.Account)
	}
	return nil
}

func takesPostings(account *company.Account) bool {
	return !account.Summary && !account.Inactive && account.InLedger()
}
