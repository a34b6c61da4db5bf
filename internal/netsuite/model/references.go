package model

import "strings"

// The lists that a column can refer to, beside the tables that rules speak of.
const (
	Accounts     = "account"
	Subsidiaries = "subsidiary"
	Currencies   = "currency"
	Books        = "accountingbook"
	Categories   = "budgetcategory"
	Departments  = "department"
	Classes      = "classification"
	Locations    = "location"
	Entities     = "entity"
	// Types is no table: it stands for the types of transaction.
	Types = "transaction type"
	// UsedTypes stands for those of them that the account has used lately, with the code as id.
	UsedTypes = "used transaction type"
)

// Reference is a column that holds the id of a record.
type Reference struct {
	Column, To string
	// Optional is set if many rows leave it NULL.
	Optional bool
}

// A column of one of these names means the same in each table that lists it among its References.
var references = [...]Reference{
	{Column: "transaction", To: Transactions}, {Column: "previousdoc", To: Transactions}, {Column: "nextdoc", To: Transactions},
	{Column: "createdfrom", To: Transactions, Optional: true},
	{Column: "transactionline", To: Lines}, {Column: "previousline", To: Lines}, {Column: "nextline", To: Lines},
	{Column: "account", To: Accounts}, {Column: "expenseaccount", To: Accounts},
	{Column: "subsidiary", To: Subsidiaries}, {Column: "fromsubsidiary", To: Subsidiaries}, {Column: "tosubsidiary", To: Subsidiaries},
	{Column: "currency", To: Currencies}, {Column: "accountingbook", To: Books}, {Column: "category", To: Categories},
	{Column: "postingperiod", To: Periods}, {Column: "accountingperiod", To: Periods}, {Column: "period", To: Periods}, {Column: "year", To: Periods},
	{Column: "budget", To: Budgets},
	{Column: "entity", To: Entities, Optional: true}, {Column: "item", To: "item", Optional: true},
	{Column: "department", To: Departments, Optional: true}, {Column: "class", To: Classes, Optional: true},
	{Column: "location", To: Locations, Optional: true},
}

// Reference returns what a column is the id of. To is "" if it is none, or that is not known.
func (t *Table) Reference(column string) Reference {
	switch {
	case t.Name == "":
	case column == "id" && t.Kind == Entity:
		return Reference{Column: column, To: Entities}
	case column == "id" && len(t.Key) > 0 && t.Key.Has("id"):
		return Reference{Column: column, To: t.Name}
	case column == "parent" && t.Kind == 0:
		return Reference{Column: column, To: t.Name, Optional: true}
	case t.References.Has(column):
		for i := range references {
			if references[i].Column == column {
				return references[i]
			}
		}
	}
	return Reference{}
}

// ColumnFor returns the table's column that refers to a list, or "".
func (t *Table) ColumnFor(list string) string {
	if t.Name == list {
		return "id"
	}
	for i := 0; i < len(references) && t.References != nil; i++ {
		if references[i].To == list && t.References.Has(references[i].Column) {
			return references[i].Column
		}
	}
	return ""
}

// IsOptional reports whether a column is known to be NULL on many rows.
func (t *Table) IsOptional(column string) bool {
	return t.Optional.Has(column) || t.Reference(column).Optional || IsCustomField(column)
}

// IsCustomField reports whether a column is one that the account added.
func IsCustomField(column string) bool {
	for _, prefix := range [...]string{"custbody", "custcol", "custentity", "custitem", "custrecord", "custevent", "cseg"} {
		if strings.HasPrefix(column, prefix) {
			return true
		}
	}
	return false
}

// Record is one row of a list: an account, a period, a subsidiary.
type Record interface {
	// Value returns a column as a query would read it, with "" for NULL and days as 2026-03-31.
	// It reports false if the value is not known.
	Value(column string) (string, bool)
}

// A Record also answers to these, which are no columns.
const (
	// Title is the record as a person names it.
	Title = " title"
	// Display is what BUILTIN.DF gives for a reference to it.
	Display = " display"
	// CurrencyName is the currency of a subsidiary or of a global budget category, or a currency's own name.
	CurrencyName = " currency"
)

// ValueOf returns a record's column, or "" if that is not known.
func ValueOf(record Record, column string) string {
	if record == nil {
		return ""
	}
	if value, known := record.Value(column); known {
		return value
	}
	return ""
}

// Directory gives the records of one account's lists.
type Directory interface {
	// Records returns all of a list, or nil if it is not known.
	Records(list string) []Record
}

// CommonRecords returns what any account has of a list: the types of transaction, and one account of each type.
func CommonRecords(list string) []Record {
	var records []Record
	switch list {
	case Types:
		records = make([]Record, len(transactionTypes))
		for i := range transactionTypes {
			records[i] = &transactionTypes[i]
		}
	case Accounts:
		records = make([]Record, len(accountTypes))
		for i := range accountTypes {
			records[i] = &accountTypes[i]
		}
	}
	return records
}
