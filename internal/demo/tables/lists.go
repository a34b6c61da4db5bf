package tables

import (
	"slices"
	"time"

	"nsx/internal/demo/company"
)

// Dual is the table of one row, which the connector does not list.
const Dual = "Dual"

func listTables(c *company.Company) Schema {
	type named = *company.Named
	id, name := integer("id", func(n named) int { return n.ID }), text("name", func(n named) string { return n.Name })
	return Schema{
		accounts(c), periods(c), currencies(c), subsidiaries(c), items(c),
		table("AccountingBook", all(c.Books),
			integer("id", func(b *company.Book) int { return b.ID }),
			text("name", func(b *company.Book) string { return b.Name }),
			flag("isPrimary", func(b *company.Book) bool { return b.ID == company.PrimaryBook }),
		),
		table("Department", all(c.Departments), id, name, text("fullName", func(d named) string { return d.Name }), never[named]("isInactive")),
		table(Dual, all([]string{"X"}), text("dummy", func(x string) string { return x })),
	}
}

func accounts(c *company.Company) *Table {
	type row = *company.Account
	return table("Account", all(c.Accounts),
		integer("id", func(a row) int { return a.ID }),
		text("acctNumber", func(a row) string { return a.Number }),
		text("accountSearchDisplayName", func(a row) string { return a.Number + " " + a.Name }),
		text("accountSearchDisplayNameCopy", func(a row) string { return a.Name }),
		text("fullName", func(a row) string {
			if parent := company.Find(c.Accounts, a.Parent); parent != nil {
				return parent.Name + " : " + a.Name
			}
			return a.Name
		}),
		shown(text("acctType", func(a row) string { return a.Type }), accountTypeName),
		ref("parent", "account", func(a row) int { return a.Parent }),
		flag("isSummary", func(a row) bool { return c.IsSummary(a.ID) }),
		never[row]("isInactive"),
	)
}

func accountTypeName(code string) string {
	switch code {
	case "AcctRec":
		return "Accounts Receivable"
	case "AcctPay":
		return "Accounts Payable"
	case "OthCurrAsset":
		return "Other Current Asset"
	case "FixedAsset":
		return "Fixed Asset"
	case "OthCurrLiab":
		return "Other Current Liability"
	case "LongTermLiab":
		return "Long Term Liability"
	case "COGS":
		return "Cost of Goods Sold"
	case "OthIncome":
		return "Other Income"
	case "OthExpense":
		return "Other Expense"
	case "NonPosting":
		return "Non Posting"
	}
	return code
}

func periods(c *company.Company) *Table {
	type row = *company.Period
	return table("AccountingPeriod", all(c.Periods),
		integer("id", func(p row) int { return p.ID }),
		text("periodName", func(p row) string { return p.Name }),
		ref("parent", "accountingperiod", func(p row) int { return p.Parent }),
		date("startDate", func(p row) time.Time { return p.Start }),
		date("endDate", func(p row) time.Time { return p.End }),
		flag("isYear", func(p row) bool { return p.Span == company.Year }),
		flag("isQuarter", func(p row) bool { return p.Span == company.Quarter }),
		flag("isPosting", func(p row) bool { return p.Span == company.Month }),
		flag("closed", func(p row) bool { return p.Closed }),
		never[row]("isAdjust"),
		never[row]("isInactive"),
	)
}

func currencies(c *company.Company) *Table {
	type row = *company.Currency
	return table("Currency", all(c.Currencies),
		integer("id", func(r row) int { return r.ID }),
		text("name", func(r row) string { return r.Name }),
		text("symbol", func(r row) string { return r.Name }),
		number("exchangeRate", func(r row) float64 { return c.Rate(r.ID, company.USD, c.Today).Float() }),
		never[row]("isInactive"),
	)
}

func subsidiaries(c *company.Company) *Table {
	type row = *company.Subsidiary
	return table("Subsidiary", all(c.Subsidiaries),
		integer("id", func(s row) int { return s.ID }),
		text("name", func(s row) string { return s.Name }),
		ref("parent", "subsidiary", func(s row) int { return s.Parent }),
		ref("currency", "currency", func(s row) int { return s.Currency }),
		text("country", func(s row) string { return s.Country }),
		never[row]("isElimination"),
		never[row]("isInactive"),
	)
}

func items(c *company.Company) *Table {
	type row = *company.Item
	account := func(i row) int { return i.Account }
	sold := func(i row) bool { return company.Find(c.Accounts, i.Account).Type == "Income" }
	return table("Item", all(c.Items),
		integer("id", func(i row) int { return i.ID }),
		text("itemId", func(i row) string { return i.Code }),
		text("displayName", func(i row) string { return i.Name }),
		text("itemType", func(i row) string { return i.Type }),
		ref("incomeAccount", "account", account).unless(func(i row) bool { return !sold(i) }),
		ref("expenseAccount", "account", account).unless(sold),
		never[row]("isInactive"),
	)
}

func entityTables(c *company.Company) Schema {
	type row = *company.Entity
	shared := []field[row]{
		integer("id", func(e row) int { return e.ID }),
		text("entityId", func(e row) string { return e.Code }),
		text("altName", func(e row) string { return e.Name }),
		text("externalId", func(e row) string { return e.ExternalID }),
		text("email", func(e row) string { return e.Email }),
		text("phone", func(e row) string { return e.Phone }),
		text("comments", func(e row) string { return e.Comments }),
		flag("isInactive", func(e row) bool { return e.Inactive }),
		moment("dateCreated", func(e row) time.Time { return e.Created }),
		moment("lastModifiedDate", func(e row) time.Time { return e.Modified }),
	}
	trading := slices.Concat(shared, []field[row]{
		text("companyName", func(e row) string { return e.Name }),
		ref("subsidiary", "subsidiary", func(e row) int { return e.Subsidiary }),
		ref("currency", "currency", func(e row) int { return e.Currency }),
		money("creditLimit", inForeign, func(e row) company.Cents { return e.CreditLimit }).unless(func(e row) bool { return e.CreditLimit == 0 }),
		integer(inForeign, func(e row) int { return e.Currency }),
	})
	return Schema{
		table("Vendor", all(c.Vendors), trading...),
		table("Customer", all(c.Customers), append(trading, text(company.TierField, func(e row) string { return e.Tier }))...),
		table("Entity", all(slices.Concat(c.Customers, c.Vendors)), append(shared, text("type", func(e row) string {
			if company.Find(c.Vendors, e.ID) != nil {
				return "Vendor"
			}
			return "CustJob"
		}))...),
	}
}

func budgetTables(c *company.Company) Schema {
	type month struct {
		company.BudgetMonth
		of *company.Budget
	}
	var months []month
	for _, budget := range c.Budgets {
		for _, share := range budget.Months {
			months = append(months, month{share, budget})
		}
	}
	type row = *company.Budget
	return Schema{
		table("Budgets", all(c.Budgets),
			integer("id", func(b row) int { return b.ID }),
			ref("year", "accountingperiod", func(b row) int { return b.Year }),
			ref("subsidiary", "subsidiary", func(b row) int { return b.Subsidiary }),
			ref("account", "account", func(b row) int { return b.Account }),
			ref("accountingBook", "accountingbook", func(row) int { return company.PrimaryBook }),
			ref("currency", "currency", func(b row) int { return c.BaseCurrency(b.Subsidiary) }),
			money("total", inBase, func(b row) company.Cents { return b.Total }),
			integer(inBase, func(b row) int { return c.BaseCurrency(b.Subsidiary) }),
		),
		table("BudgetsMachine", all(months),
			integer("budget", func(m month) int { return m.of.ID }),
			ref("period", "accountingperiod", func(m month) int { return m.Period }),
			money("amount", inBase, func(m month) company.Cents { return m.Amount }),
			integer(inBase, func(m month) int { return c.BaseCurrency(m.of.Subsidiary) }),
		),
	}
}
