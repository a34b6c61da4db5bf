package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/suiteql"
	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// DateFormat is what earlier results have proved of how the account writes 3/4/2026.
type DateFormat struct {
	Order table.DateOrder `json:"order,omitzero"`
	// Changed is set if only the latest proof gave this order, and the one before gave the other.
	Changed bool `json:"changed,omitzero"`
}

// dateStyle says who chose how a column's dates are written: the account, the query, or nobody known.
type dateStyle struct {
	isAccounts bool
	// order is the one that the query asked for.
	order table.DateOrder
}

// styleByName leaves out what people type, since they follow no setting.
func styleByName(name string) dateStyle {
	return dateStyle{isAccounts: !guess.IsFreeText(name) && (guess.IsDate(name) || guess.Hint(name).Kind != table.ID)}
}

// settleDates makes dates of the columns of t that cannot prove their own order.
// The other columns come first, then earlier results. It returns the order that
// this result proves for the account, if it proves one.
func (known DateFormat) settleDates(t, text *table.Table, styleOf func(column int) dateStyle) (proven table.DateOrder) {
	var orders []table.DateOrder
	for i, c := range t.Columns {
		if c.Kind.IsDate() && styleOf(i).isAccounts {
			orders = append(orders, text.Columns[i].ProvenOrder())
		}
	}
	switch dayFirst, monthFirst := slices.Contains(orders, table.DayFirst), slices.Contains(orders, table.MonthFirst); {
	case dayFirst && monthFirst:
		known = DateFormat{}
	case dayFirst, monthFirst:
		proven = cmp.Or(orders...)
		if known.Order != "" && known.Order != proven {
			t.Doubts = append(t.Doubts, fmt.Sprintf("These dates are %s, but earlier results were %s, so the date format has changed. "+
				"Fetch again any recent result whose days are all 12 or less.", proven, known.Order))
		}
		known = DateFormat{Order: proven}
	}
	for i, c := range t.Columns {
		if c.Kind != table.Text || c.Meaning.Doubt == "" {
			continue
		}
		format := DateFormat{Order: styleOf(i).order}
		if styleOf(i).isAccounts {
			format = known
		}
		if dates := c.Infer(table.Hint{Kind: table.Date, Dates: format.Order}); dates.Kind.IsDate() {
			dates.Meaning.Doubt = format.doubt()
			t.Columns[i] = dates
		}
	}
	return proven
}

func (known DateFormat) doubt() string {
	if !known.Changed {
		return ""
	}
	return fmt.Sprintf("read as %s, like the last result that showed an order, though the one before it had the other", known.Order)
}

// formattedOrder reports whether a query has a TO_CHAR with a format, and the order on which all such formats agree.
func formattedOrder(tree suiteql.Node) (order table.DateOrder, formats bool) {
	var orders []table.DateOrder
	suiteql.Walk(tree, func(node suiteql.Node) bool {
		if call, ok := node.(*suiteql.Call); ok && call.Name == "to_char" && len(call.Args) > 1 {
			formats = true
			if mask, ok := call.Args[1].(*suiteql.Literal); ok {
				orders = append(orders, orderOfMask(strings.ToUpper(mask.Value)))
			}
		}
		return true
	})
	orders = slices.Compact(slices.DeleteFunc(orders, func(order table.DateOrder) bool { return order == "" }))
	if len(orders) == 1 {
		return orders[0], formats
	}
	return "", formats
}

func orderOfMask(mask string) table.DateOrder {
	mask = strings.TrimPrefix(mask, "FM")
	switch {
	case strings.HasPrefix(mask, "DD") && strings.Contains(mask, "MM"):
		return table.DayFirst
	case strings.HasPrefix(mask, "MM") && strings.Contains(mask, "DD"):
		return table.MonthFirst
	}
	return ""
}
