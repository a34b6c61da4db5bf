package model

import "strings"

// The tables that rules speak of by name.
const (
	Transactions    = "transaction"
	Lines           = "transactionline"
	AccountingLines = "transactionaccountingline"
	Periods         = "accountingperiod"
)

var tables = [...]Table{
	{Name: Transactions, Kind: Ledger, Unit: Foreign,
		Joins: []Join{{Column: "entity", To: "customer"}, {Column: "entity", To: "vendor"}},
		Meanings: []Meaning{
			{Columns: Names{"id", "type", "recordtype", "status", "tranid", "trandate", "duedate", "createddate", "currency", "entity",
				"exchangerate", "posting", "postingperiod", "approvalstatus", "voided"}},
			{Columns: Names{"total"}, Unit: Base},
			{Columns: Names{"foreigntotal", "foreignamountpaid", "foreignamountunpaid"}, Prefix: "foreign", Unit: Foreign},
		}},
	{Name: Lines, Kind: Ledger, Unit: Foreign,
		Joins: []Join{{Column: "transaction", To: Transactions, OneBy: Names{"id", "linesequencenumber", "uniquekey"}}},
		Meanings: []Meaning{
			{Columns: Names{"id", "transaction", "linesequencenumber", "mainline", "taxline", "iscogs", "item", "itemtype", "quantity",
				"subsidiary", "department", "class", "location"}},
			{Columns: Names{"foreignamount", "netamount"}, Prefix: "foreign", Unit: Foreign},
			{Columns: Names{"amount"}, Unit: Disputed, Unconfirmed: true},
		}},
	{Name: AccountingLines, Kind: Ledger, Unit: Base, Versions: []Dimension{Book},
		Joins: []Join{{Column: "transaction", To: Transactions, OneBy: Names{"transactionline"}}},
		Meanings: []Meaning{
			{Columns: Names{"transaction", "transactionline", "accountingbook", "account", "posting"}},
			{Columns: Names{"amount", "debit", "credit"}, Unit: Base},
		}},
	{Name: "nexttransactionlinelink", Kind: Link, Joins: lineLinkJoins, Meanings: lineLinkMeanings},
	{Name: "previoustransactionlinelink", Kind: Link, Joins: lineLinkJoins, Meanings: lineLinkMeanings},
	{Name: "budgets", Kind: Budget, Unit: Base, Meanings: []Meaning{{Columns: Names{"total"}, Unit: Base, Unconfirmed: true}}},
	{Name: "budgetsmachine", Kind: Budget, Unit: Base,
		Joins:    []Join{{Column: "budget", To: "budgets", OneBy: Names{"period"}}},
		Meanings: []Meaning{{Columns: Names{"amount"}, Unit: Base, Unconfirmed: true}}},
	{Name: "customer", Kind: Entity},
	{Name: "vendor", Kind: Entity},
	{Name: "account", Meanings: []Meaning{{Columns: Names{"id", "accttype", "acctnumber"}}}},
	{Name: Periods, Labels: Names{"periodname", "startdate", "enddate"},
		Meanings: []Meaning{{Columns: Names{"id", "periodname", "startdate", "enddate"}}}},
	{Name: "subsidiary", Labels: Names{"name", "fullname", "legalname"}},
	{Name: "currency", Labels: Names{"name", "symbol"}},
	{Name: "accountingbook", Labels: Names{"name"}},
}

var (
	lineLinkJoins    = []Join{{Column: "previousdoc", To: Transactions}, {Column: "nextdoc", To: Transactions}}
	lineLinkMeanings = []Meaning{{Columns: Names{"previousdoc", "previousline", "nextdoc", "nextline", "linktype"}}}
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
	Timestamps = Names{"createddate", "datecreated", "lastmodifieddate"}
)

// IsDate reports whether a column holds days or timestamps.
func IsDate(column string) bool { return strings.HasSuffix(column, "date") || Timestamps.Has(column) }

// IsExchangeRate reports whether a column converts one currency to another.
func IsExchangeRate(table, column string) bool {
	return strings.Contains(column, "exchangerate") || table == "consolidatedexchangerate" && strings.HasSuffix(column, "rate")
}
