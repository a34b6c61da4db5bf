package translate

import (
	"strconv"
	"strings"

	"nsx/internal/demo/company"
	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
)

// The functions that translated queries call besides Oracle's.
const (
	today       = "op_today"
	onlyRow     = "op_only_row"
	display     = "op_display"
	convert     = "op_convert"
	consolidate = "op_consolidate"
)

// Functions returns what a database needs, besides oracle.Functions, to run a translated query.
func Functions(books func() (*company.Company, tables.Schema)) []oracle.Function {
	over := func(name string, eval func(*company.Company, tables.Schema, *oracle.Args) any) oracle.Function {
		return oracle.Function{Name: name, Eval: func(a *oracle.Args) any { c, schema := books(); return eval(c, schema, a) }}
	}
	return []oracle.Function{
		{Name: onlyRow, TakesNull: true, Eval: func(a *oracle.Args) any {
			if a.Int(1) > 1 {
				return a.Fail("a subquery that is used as a value returned more than one row")
			}
			return a.Value(0)
		}},
		over(today, func(c *company.Company, _ tables.Schema, _ *oracle.Args) any { return c.Today }),
		over(display, func(_ *company.Company, schema tables.Schema, a *oracle.Args) any {
			return schema.Table(a.Text(1)).Column(a.Text(2)).Display(a.Value(0))
		}),
		over(convert, func(c *company.Company, _ tables.Schema, a *oracle.Args) any {
			if company.Find(c.Currencies, a.Int(2)) == nil {
				return a.Fail("there is no currency %d", a.Int(2))
			}
			return c.Rate(a.Int(1), a.Int(2), a.Date(3)).Convert(cents(a)).Float()
		}),
		over(consolidate, func(c *company.Company, _ tables.Schema, a *oracle.Args) any { return consolidated(c, a) }),
	}
}

// cents returns the first argument, which is a column of money.
func cents(a *oracle.Args) company.Cents {
	amount, _ := a.Number(0).Mul64(100).Int64()
	return company.Cents(amount)
}

func builtin(name string, args []value) value {
	switch name {
	case "builtin.df":
		takes(name, args, 1, 1)
		return displayed(args[0])
	case "builtin.cf":
		takes(name, args, 1, 1)
		if from := args[0].origin.column; from != nil && from.FilterIn != "" {
			return args[0].hidden(name, from.FilterIn, oracle.Text)
		}
		return args[0]
	case "builtin.currency":
		takes(name, args, 1, 1)
		return args[0].currency(name)
	case "builtin.currency_convert": // amount, target currency, date
		takes(name, args, 1, 3)
		defaults := []value{args[0], {sql: strconv.Itoa(company.USD)}, apply(oracle.Date, today)}
		copy(defaults, args)
		return apply(oracle.Number, convert, args[0], args[0].currency(name), defaults[1], defaults[2])
	case "builtin.consolidate":
		takes(name, args, 7, 7)
		return consolidation(name, args)
	}
	panic(noFunction(name))
}

func displayed(v value) value {
	switch from := v.origin.column; {
	case from != nil && from.DisplayIn != "":
		return v.hidden("builtin.df", from.DisplayIn, oracle.Text)
	case from != nil && from.Display != nil:
		return apply(oracle.Text, display, v, text(v.origin.table.Name), text(from.Name))
	}
	panic(unsupported("BUILTIN.DF on anything but a column that refers to a record or a list"))
}

func (v value) currency(function string) value {
	if v.origin.column == nil || v.origin.column.CurrencyIn == "" {
		panic(unsupported(strings.ToUpper(function) + " on anything but a column of money"))
	}
	return v.hidden(function, v.origin.column.CurrencyIn, oracle.Number)
}

func (v value) hidden(function, name string, kind oracle.Kind) value {
	if v.beside == nil {
		panic(unsupported(strings.ToUpper(function) + " on this column outside the subquery that reads its table"))
	}
	return value{sql: v.beside(name), kind: kind}
}
