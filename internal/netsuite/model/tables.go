package model

import "strings"

// The tables that rules speak of by name.
const (
	Transactions    = "transaction"
	Lines           = "transactionline"
	AccountingLines = "transactionaccountingline"
	Periods         = "accountingperiod"
	Budgets         = "budgets"
	Rates           = "consolidatedexchangerate"
)

// firstLine is the way to a transaction's subsidiary that repeats nothing, even on a journal.
const firstLine = "transactionline.subsidiary (of the line with linesequencenumber = 0)"

var tables = [...]Table{
	{Name: Transactions, Kind: Ledger, Unit: Foreign, SubsidiaryAt: firstLine,
		Key: byID, References: Names{"entity", "currency", "postingperiod"}, Optional: Names{"memo", "duedate", "closedate", "approvalstatus"},
		Snapshots: Names{"foreignamountunpaid", "foreignamountpaid", "foreignpaymentamountunused", "status"},
		Lacks:     Names{"mainline", "taxline", "iscogs", "item", "quantity", "debit", "credit", "accountingbook"},
		Joins:     []Join{{Column: "entity", To: "customer"}, {Column: "entity", To: "vendor"}},
		Meanings: []Meaning{
			{Columns: Names{"id", "type", "recordtype", "status", "tranid", "trandate", "duedate", "createddate", "currency", "entity",
				"exchangerate", "posting", "postingperiod", "approvalstatus", "voided"}},
			{Columns: Names{"total"}, Unit: Base},
			{Columns: Names{"foreigntotal", "foreignamountpaid", "foreignamountunpaid"}, Prefix: "foreign", Unit: Foreign},
		}},
	{Name: Lines, Kind: Ledger, Unit: Foreign, Key: Names{"transaction", "id"}, Labels: Names{"uniquekey"}, Optional: Names{"memo", "itemtype"},
		References: Names{"transaction", "subsidiary", "expenseaccount", "entity", "item", "department", "class", "location", "createdfrom"},
		Joins:      []Join{{Column: "transaction", To: Transactions, Line: "id", OneBy: Names{"id", "linesequencenumber", "uniquekey"}}},
		Meanings: []Meaning{
			{Columns: Names{"id", "transaction", "linesequencenumber", "mainline", "taxline", "iscogs", "item", "itemtype", "quantity",
				"subsidiary", "department", "class", "location"}},
			{Columns: Names{"foreignamount", "netamount"}, Unit: Foreign, Sign: CreditsNegative},
			{Columns: Names{"amount"}, Unit: Disputed, Sign: CreditsNegative, Unconfirmed: true},
			{Columns: Names{"debitforeignamount"}, Unit: Foreign, Sign: DebitsOnly, Unconfirmed: true},
			{Columns: Names{"creditforeignamount"}, Unit: Foreign, Sign: CreditsOnly, Unconfirmed: true},
			{Prefix: "foreign", Unit: Foreign},
		}},
	{Name: AccountingLines, Kind: Ledger, Unit: Base, Versions: []Dimension{Book}, SubsidiaryAt: "transactionline.subsidiary",
		Key: Names{"transaction", "transactionline", "accountingbook"}, References: Names{"transaction", "transactionline", "account", "accountingbook"},
		Optional:  Names{"debit", "credit", "amountunpaid", "amountpaid", "paymentamountunused", "paymentamountused"},
		Snapshots: Names{"amountunpaid", "amountpaid", "paymentamountunused", "paymentamountused"},
		Joins:     []Join{{Column: "transaction", To: Transactions, Line: "transactionline", OneBy: Names{"transactionline"}}},
		Meanings: []Meaning{
			{Columns: Names{"transaction", "transactionline", "accountingbook", "account", "posting"}},
			{Columns: Names{"amount"}, Unit: Base, Sign: CreditsNegative},
			{Columns: Names{"debit"}, Unit: Base, Sign: DebitsOnly},
			{Columns: Names{"credit"}, Unit: Base, Sign: CreditsOnly},
			{Columns: Names{"netamount"}, Unit: Base, Sign: CreditsNegative, Unconfirmed: true},
			{Columns: Names{"amountunpaid", "amountpaid", "paymentamountunused", "paymentamountused"}, Unit: Base, Unconfirmed: true},
		}},
	{Name: "accountperiodactivity", Kind: Ledger, Unit: Base, Versions: []Dimension{Book},
		References: Names{"accountingperiod", "account", "subsidiary", "accountingbook", "department"},
		Meanings: []Meaning{
			{Columns: Names{"accountingperiod", "account", "subsidiary", "accountingbook", "department"}},
			{Columns: Names{"amount"}, Unit: Base, Sign: CreditsNegative},
		}},
	{Name: "accountsreceivableaging", Kind: Ledger, Unit: Base, Versions: []Dimension{Book},
		References: openItemReferences, Snapshots: Names{"openbalance"}, Joins: openItemJoins, Meanings: openItemMeanings},
	{Name: "accountspayableaging", Kind: Ledger, Unit: Base, Versions: []Dimension{Book},
		References: openItemReferences, Snapshots: Names{"openbalance"}, Joins: openItemJoins, Meanings: openItemMeanings},

	{Name: "nexttransactionlink", Kind: Link, Unit: Foreign, SubsidiaryAt: firstLine,
		References: linkReferences, Joins: linkJoins, Meanings: linkMeanings},
	{Name: "previoustransactionlink", Kind: Link, Unit: Foreign, SubsidiaryAt: firstLine,
		References: linkReferences, Joins: linkJoins, Meanings: linkMeanings},
	{Name: "nexttransactionlinelink", Kind: Link, Unit: Foreign, SubsidiaryAt: firstLine,
		References: linkReferences, Joins: lineLinkJoins, Meanings: lineLinkMeanings},
	{Name: "previoustransactionlinelink", Kind: Link, Unit: Foreign, SubsidiaryAt: firstLine,
		References: linkReferences, Joins: lineLinkJoins, Meanings: lineLinkMeanings},
	{Name: "nexttransactionaccountinglinelink", Kind: Link, Unit: Base, SubsidiaryAt: firstLine, Versions: []Dimension{Book},
		References: linkReferences, Joins: lineLinkJoins, Meanings: accountingLinkMeanings},
	{Name: "previoustransactionaccountinglinelink", Kind: Link, Unit: Base, SubsidiaryAt: firstLine, Versions: []Dimension{Book},
		References: linkReferences, Joins: lineLinkJoins, Meanings: accountingLinkMeanings},

	{Name: Budgets, Kind: Budget, Unit: Base, Versions: []Dimension{Category},
		Key: byID, Grain: Names{"account", "subsidiary", "year", "category"},
		References: Names{"account", "subsidiary", "year", "category", "currency", "accountingbook", "department", "class", "location"},
		Meanings: []Meaning{
			{Columns: Names{"category", "subsidiary"}, Unconfirmed: true},
			{Columns: Names{"total"}, Unit: Base, Unconfirmed: true},
		}},
	{Name: "budgetsmachine", Kind: Budget, Unit: Base, Versions: []Dimension{Category}, SubsidiaryAt: "budgets.subsidiary",
		Key: Names{"budget", "period"}, References: Names{"budget", "period"},
		Joins:    []Join{{Column: "budget", To: Budgets, OneBy: Names{"period"}}},
		Meanings: []Meaning{{Columns: Names{"amount"}, Unit: Base, Unconfirmed: true}}},

	{Name: Rates, Key: Names{"postingperiod", "fromsubsidiary", "tosubsidiary", "accountingbook"},
		References: Names{"postingperiod", "fromsubsidiary", "tosubsidiary", "accountingbook"}},

	{Name: "customer", Kind: Entity, Key: byID, Labels: Names{"entityid", "companyname"}, References: entityReferences, Optional: entityOptional},
	{Name: "vendor", Kind: Entity, Key: byID, Labels: Names{"entityid", "companyname"}, References: entityReferences, Optional: entityOptional},
	{Name: Accounts, Key: byID, Labels: Names{"acctnumber", "fullname"}, Meanings: []Meaning{{Columns: Names{"id", "accttype", "acctnumber"}}}},
	{Name: Periods, Key: byID, Labels: Names{"periodname", "startdate", "enddate"},
		Meanings: []Meaning{{Columns: Names{"id", "periodname", "startdate", "enddate"}}}},
	{Name: Subsidiaries, Key: byID, Labels: Names{"name", "fullname", "legalname"}, References: Names{"currency"}},
	{Name: Currencies, Key: byID, Labels: Names{"name", "symbol"}},
	{Name: Books, Key: byID, Labels: Names{"name"}},
	{Name: Categories, Key: byID, Labels: Names{"name"}},
	{Name: Departments, Key: byID, Labels: segmentLabels},
	{Name: Classes, Key: byID, Labels: segmentLabels},
	{Name: Locations, Key: byID, Labels: segmentLabels},
	{Name: "item", Key: byID, Labels: Names{"itemid"}},
}

// What twin tables share.
var (
	byID = Names{"id"}

	entityReferences = Names{"currency", "subsidiary"}
	entityOptional   = Names{"email", "phone", "creditlimit", "category", "terms", "salesrep", "representingsubsidiary"}
	segmentLabels    = Names{"name", "fullname"}

	openItemReferences = Names{"transaction", "transactionline", "subsidiary", "accountingbook", "account", "entity"}
	linkReferences     = Names{"previousdoc", "nextdoc", "previousline", "nextline", "accountingbook"}

	// An open document has a row in each book.
	openItemJoins    = []Join{{Column: "transaction", To: Transactions, Line: "transactionline", OneBy: Names{"accountingbook"}, Seldom: true}}
	openItemMeanings = []Meaning{
		{Columns: Names{"transaction", "transactionline", "subsidiary", "subsidiarybookcurrency", "accountingbook", "account", "entity"}},
		{Columns: Names{"openbalance"}, Unit: Base},
		{Columns: Names{"transactionamounttransactioncurrency"}, Unit: Foreign},
	}

	linkJoins = []Join{
		{Column: "previousdoc", To: Transactions, OneBy: Names{"nextdoc"}},
		{Column: "nextdoc", To: Transactions, OneBy: Names{"previousdoc"}, Seldom: true},
	}
	lineLinkJoins = []Join{{Column: "previousdoc", To: Transactions, Line: "previousline"}, {Column: "nextdoc", To: Transactions, Line: "nextline"}}

	linkMeanings = []Meaning{
		{Columns: Names{"previousdoc", "nextdoc", "linktype"}},
		{Columns: Names{"foreignamount"}, Unit: Foreign, Unconfirmed: true},
	}
	lineLinkMeanings = []Meaning{
		{Columns: Names{"previousdoc", "previousline", "nextdoc", "nextline", "linktype"}},
		{Columns: Names{"foreignamount"}, Unit: Foreign, Unconfirmed: true},
	}
	accountingLinkMeanings = []Meaning{
		{Columns: Names{"previousdoc", "nextdoc", "linktype", "accountingbook"}},
		{Columns: Names{"amount"}, Unit: Base},
		{Columns: Names{"foreignamount"}, Unit: Foreign, Unconfirmed: true},
	}
)

// These columns mean the same in every table that has them.
var (
	// Keys are never NULL, so a NULL in one means that a join found no row.
	Keys = Names{"id", "uniquekey", "transaction", "transactionline", "linesequencenumber", "accountingbook",
		"previousdoc", "nextdoc", "previousline", "nextline", "linktype"}
	// Checkboxes hold 'T' or 'F', and Flags are those that are never NULL.
	Checkboxes = Names{"posting", "mainline", "taxline", "iscogs", "isinactive", "voided", "closed", "isclosed"}
	Flags      = Names{"posting", "mainline"}
	// LineKinds can tell a main line from the other lines.
	LineKinds = Names{"mainline", "taxline", "iscogs", "item", "itemtype", "account", "expenseaccount", "accttype",
		"linetype", "accountinglinetype", "transactionlinetype"}
	// TypeColumns tell the type of a transaction, and Totals what it comes to.
	TypeColumns = Names{"type", "recordtype", "abbrevtype", "status"}
	Totals      = Names{"foreigntotal", "total"}
	Timestamps  = Names{"createddate", "datecreated", "lastmodifieddate"}
)

// IsSnapshot reports whether some table holds today's state in a column of this name.
func IsSnapshot(column string) bool {
	for i := range tables {
		if tables[i].Snapshots.Has(column) {
			return true
		}
	}
	return false
}

// IsDate reports whether a column holds days or timestamps.
func IsDate(column string) bool { return strings.HasSuffix(column, "date") || Timestamps.Has(column) }

// IsExchangeRate reports whether a column converts one currency to another.
func IsExchangeRate(table, column string) bool {
	return strings.Contains(column, "exchangerate") || table == Rates && strings.HasSuffix(column, "rate")
}
