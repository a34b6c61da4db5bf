package ledger

import (
	"cmp"
	"slices"

	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// sourceColumn is where a query on documents and their lines has a dimension.
func sourceColumn(dimension resolve.Dimension) string {
	switch dimension {
	case resolve.Customer, resolve.Vendor:
		return "NVL(tl.entity, t.entity)"
	case resolve.Account:
		return "tal.account"
	case resolve.Document:
		return "t.id"
	}
	return ledgerColumn(dimension)
}

// sourceFields selects what labels a dimension, in a query on documents and their lines.
func sourceFields(dimension resolve.Dimension) []field {
	switch dimension {
	case resolve.Customer, resolve.Vendor:
		return []field{{sourceColumn(dimension), string(dimension) + "_id"}, {partyName, string(dimension) + "_name"}}
	case resolve.Type:
		return []field{{"t.type", "type"}}
	case resolve.Account:
		return []field{{"tal.account", "account"}}
	case resolve.Document:
		return []field{
			{"t.id", "id"}, {"NVL(t.tranid, t.transactionnumber)", "document"}, {"t.type", "type"}, {partyName, "party"},
			{"TO_CHAR(t.trandate,'YYYY-MM-DD')", "day_of"}, {"TO_CHAR(t.duedate,'YYYY-MM-DD')", "day_due"},
		}
	case resolve.Department, resolve.Class, resolve.Location, resolve.Item, resolve.Currency:
		return segmentFields(dimension, sourceColumn(dimension))
	}
	return nil
}

const partyName = "NVL(BUILTIN.DF(tl.entity), BUILTIN.DF(t.entity))"

// selectKeys adds fields to the keys, each name once.
func (q *query) selectKeys(fields ...field) {
	for _, f := range fields {
		if !slices.ContainsFunc(q.keys, func(key field) bool { return key.name == f.name }) {
			q.keys = append(q.keys, f)
		}
	}
}

// sourceHeadings names the labels that [Ledger.sourceLabels] gives.
func sourceHeadings(by []resolve.Dimension) (headings []string) {
	for _, dimension := range by {
		if dimension == resolve.Document {
			headings = append(headings, "document", "document_type", "id", "name", "date", "due")
		} else {
			headings = append(headings, columnName(dimension))
		}
	}
	return headings
}

// sourceLabels reads the fields of [sourceFields]. own labels the dimensions that only one view has.
func (l *Ledger) sourceLabels(row record, by []resolve.Dimension, own func(resolve.Dimension) label) (labels []label) {
	for _, dimension := range by {
		switch dimension {
		case resolve.Document:
			labels = append(labels, label{id: row.text("id"), name: row.text("document")}, label{name: typeTitle(row.text("type"))})
			for _, column := range []string{"id", "party", "day_of", "day_due"} {
				labels = append(labels, label{name: row.text(column)})
			}
		case resolve.Type:
			labels = append(labels, label{id: row.text("type"), name: typeTitle(row.text("type"))})
		case resolve.Sub:
			labels = append(labels, l.subsidiaryLabel(row.text("subsidiary")))
		case resolve.Account:
			id := row.text("account")
			labels = append(labels, label{id: id, name: cmp.Or(l.accountName(l.accounts[id]), blank), rank: l.order[id]})
		case resolve.Currency:
			currency := labelOf(row, dimension)
			currency.name = l.currencyCode(currency.name)
			labels = append(labels, currency)
		case resolve.Customer, resolve.Vendor, resolve.Department, resolve.Class, resolve.Location, resolve.Item:
			labels = append(labels, labelOf(row, dimension))
		default:
			labels = append(labels, own(dimension))
		}
	}
	return labels
}

func (s Scope) filterOn(dimension resolve.Dimension) (resolve.Filter, bool) {
	at := slices.IndexFunc(s.Filters, func(f resolve.Filter) bool { return f.Dimension == dimension })
	if at < 0 {
		return resolve.Filter{}, false
	}
	return s.Filters[at], true
}

// uses reports whether the figures are grouped or filtered by any of some dimensions.
func (s Scope) uses(dimensions ...resolve.Dimension) bool {
	return len(only(s.By, dimensions)) > 0 || slices.ContainsFunc(s.Filters, func(f resolve.Filter) bool { return slices.Contains(dimensions, f.Dimension) })
}

// keeps reports whether a value passes every filter on its dimension.
func (s Scope) keeps(dimension resolve.Dimension, id string) bool {
	return !slices.ContainsFunc(s.Filters, func(f resolve.Filter) bool { return f.Dimension == dimension && !f.Keeps(id) })
}

// fixedValues returns the values of a dimension that is no list of the account's, in the form of [resolve.Among].
func fixedValues(dimension resolve.Dimension) (values []string) {
	switch dimension {
	case resolve.Bucket:
		return bucketWords()
	case resolve.Status:
		return statusWords()
	case resolve.Type:
		for _, t := range model.TransactionTypes() {
			values = append(values, t.Code+"|"+t.Record+"|"+typeWords(t.Code))
		}
	}
	return values
}
