package record

import (
	"cmp"
	"slices"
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
		return nil
	case company.Journal:
		return form{d.sublist("line", "Lines", noItem, d.journalLine)}
	case company.Bill:
		return form{d.sublist("item", "Items", hasItem, d.itemLine), d.sublist("expense", "Expenses", noItem, d.expenseLine)}
	}
	return form{d.sublist("item", "Items", hasItem, d.itemLine)}
}

// sublist is the field {"items": [...]} over the lines that it holds.
func (d *draft) sublist(name, title string, holds func(company.Line) bool, edit func(*company.Line) editor) field {
	lineSchema := Property{Type: "object", Properties: edit(&company.Line{}).properties()}
	lineSchema.Properties["line"] = Property{Title: "Line", Type: "integer"}
	property := Property{Title: title, Type: "object", Properties: map[string]Property{"items": {Type: "array", Items: &lineSchema}}}

	get := func() any {
		var items []Values
		for _, line := range d.typed {
			if holds(line) {
				values := edit(&line).values()
				values["line"] = line.ID
				items = append(items, values)
			}
		}
		if items == nil {
			return nil
		}
		return Values{"items": items}
	}
	return field{name, property, get, func(raw jsontext.Value) error {
		var sent struct {
			Items []input `json:"items"`
		}
		if err := json.Unmarshal(raw, &sent); err != nil {
			return invalidValue(name, raw)
		}
		if raw.Kind() == 'n' {
			d.typed = slices.DeleteFunc(d.typed, holds)
		}
		for _, data := range sent.Items {
			line := edit(d.lineFor(data, holds))
			if err := line.fill(data); err != nil {
				return err
			}
			if err := line.finish(data); err != nil {
				return err
			}
		}
		return nil
	}}
}

// lineFor returns the line whose key the data names, or else a new last line.
func (d *draft) lineFor(data input, holds func(company.Line) bool) *company.Line {
	const unnumbered = -1
	key, err := strconv.Atoi(bare(data["line"]))
	at := slices.IndexFunc(d.typed, func(line company.Line) bool { return line.ID == key && holds(line) })
	if err != nil || key < 0 || at < 0 {
		at, d.typed = len(d.typed), append(d.typed, company.Line{ID: unnumbered})
	}
	return &d.typed[at]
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
		form{
			ref(d.books, "item", "Item", "item", &line.Item),
			text("description", "Description", &line.Memo),
			count("quantity", "Quantity", &quantity),
			money("rate", "Rate", &line.Price),
			money("amount", "Amount", &amount),
			ref(d.books, "department", "Department", "department", &line.Department),
		},
		func(data input) error {
			if line.Item == 0 {
				return missing("Item")
			}
			item := company.Find(d.books.Items, line.Item)
			if quantity = cmp.Or(quantity, 1); data["item"] != nil {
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
	return form{
		ref(d.books, "account", "Account", "account", &line.Account),
		text("memo", "Memo", &line.Memo),
		ref(d.books, "department", "Department", "department", &line.Department),
	}
}

func (d *draft) checkAccount(line *company.Line) error {
	if line.Account == 0 {
		return missing("Account")
	}
	if d.books.IsSummary(line.Account) || company.Find(d.books.Accounts, line.Account).Type == "NonPosting" {
		return invalidValue("account", line.Account)
	}
	return nil
}
