package translate

import (
	"cmp"
	"strings"

	"nsx/internal/demo/company"
	"nsx/internal/demo/oracle"
	"nsx/internal/demo/tables"
)

// The arguments of BUILTIN.CONSOLIDATE after the amount, and then what its row says of that amount.
const (
	viewArg = iota + 1
	rateTableArg
	rateTypeArg
	parentArg
	periodArg
	bookArg
	currencyArg
	subsidiaryArg
	accountArg
)

const byDefault = "DEFAULT"

func consolidation(name string, args []value) value {
	amount := args[0]
	currency, account := amount.currency(name), value{sql: "0"}
	if amount.origin.table.Column(tables.OfAccount) != nil {
		account = amount.hidden(name, tables.OfAccount, oracle.Number)
	}
	return apply(oracle.Number, consolidate, append(args, currency, amount.hidden(name, tables.OfSubsidiary, oracle.Number), account)...)
}

// consolidated translates one amount at the stored rate of the period and book that the query names.
func consolidated(c *company.Company, a *oracle.Args) any {
	key := company.RateKey{From: a.Int(subsidiaryArg), To: a.Int(parentArg), Book: company.PrimaryBook}
	if !strings.EqualFold(a.Text(bookArg), byDefault) {
		key.Book = a.Int(bookArg)
	}
	period := company.Find(c.Periods, a.Int(periodArg))
	switch {
	case company.Find(c.Subsidiaries, key.To) == nil || period == nil || company.Find(c.Books, key.Book) == nil:
		return a.Fail("BUILTIN.CONSOLIDATE needs the ids of a subsidiary, of a period and of a book")
	case !c.Within(key.From, key.To):
		return a.Fail("The sample company cannot run BUILTIN.CONSOLIDATE into subsidiary %d on a row of subsidiary %d, which is not below it.", key.To, key.From)
	}
	if period.Span != company.Month {
		period = c.Period(company.Month, period.End)
	}
	key.Period = period.ID
	base := c.Rate(a.Int(currencyArg), c.BaseCurrency(key.From), period.End).Convert(cents(a))
	return c.ConsolidatedRate(key, rateType(c, a)).Convert(base).Float()
}

// rateType is the one that the query names, or else the account's own, or else the usual one for the view.
func rateType(c *company.Company, a *oracle.Args) company.RateType {
	usual := company.Current
	switch strings.ToUpper(a.Text(viewArg)) {
	case "LEDGER":
	case "INCOME":
		usual = company.Average
	default:
		a.Fail("the view of BUILTIN.CONSOLIDATE is 'LEDGER' or 'INCOME'")
	}
	switch strings.ToUpper(a.Text(rateTableArg)) {
	case byDefault, "STANDARD":
	case "BUDGET":
		a.Fail("The sample company cannot run BUILTIN.CONSOLIDATE at budget rates, as it has none.")
	default:
		a.Fail("the third argument of BUILTIN.CONSOLIDATE is 'DEFAULT', 'STANDARD' or 'BUDGET'")
	}
	switch named := company.RateType(strings.ToUpper(a.Text(rateTypeArg))); named {
	case company.Current, company.Average, company.Historical:
		return named
	case byDefault:
	default:
		a.Fail("the rate type of BUILTIN.CONSOLIDATE is 'DEFAULT', 'CURRENT', 'HISTORICAL' or 'AVERAGE'")
	}
	if account := company.Find(c.Accounts, a.Int(accountArg)); account != nil {
		return cmp.Or(account.GeneralRate, usual)
	}
	return usual
}
