// Package names tells what the ids in a write stand for, so that a person need
// look none up. It goes by the catalog and by what earlier reads showed. Every
// name comes from the account, and is untrusted text.
package names

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
)

// Kind is a set of records that share their ids.
type Kind string

// The kinds that the catalog lists.
const (
	Account    Kind = "account"
	Subsidiary Kind = "subsidiary"
	Department Kind = "department"
	Class      Kind = "class"
	Location   Kind = "location"
	Period     Kind = "period"
	Currency   Kind = "currency"
)

// The kinds that only reads tell of. An Entity is a vendor, a customer or an employee.
const (
	Vendor   Kind = "vendor"
	Customer Kind = "customer"
	Employee Kind = "employee"
	Entity   Kind = "entity"
	Item     Kind = "item"
	Document Kind = "transaction"
)

// Ref points at one record.
type Ref struct {
	Kind Kind
	ID   string
}

// OfField returns the kind of record that a field of a record type points at, or "" if nsx does not know.
func OfField(recordType, field string) Kind {
	switch strings.ToLower(field) {
	case "account", "apacct", "aracct", "assetaccount", "cogsaccount", "expenseaccount", "incomeaccount",
		"payablesaccount", "receivablesaccount", "fromaccount", "toaccount":
		return Account
	case "subsidiary", "tosubsidiary", "linesubsidiary", "duetofromsubsidiary":
		return Subsidiary
	case "department":
		return Department
	case "class":
		return Class
	case "location", "transferlocation":
		return Location
	case "postingperiod":
		return Period
	case "currency":
		return Currency
	case "vendor":
		return Vendor
	case "customer":
		return Customer
	case "employee", "salesrep", "nextapprover":
		return Employee
	case "entity":
		return PartyOf(recordType)
	case "item":
		return Item
	case "doc", "createdfrom":
		return Document
	}
	return ""
}

// OfReference is [OfField] for a value that is plainly a reference. The ids of
// a field that nsx does not know are a kind of their own.
func OfReference(recordType, field string) Kind {
	if kind := OfField(recordType, field); kind != "" {
		return kind
	}
	return Kind(recordType + "." + strings.ToLower(field))
}

// PartyOf returns whom a type of document is made out to.
func PartyOf(recordType string) Kind {
	switch {
	case strings.HasPrefix(recordType, "vendor"), strings.HasPrefix(recordType, "purchase"):
		return Vendor
	case strings.HasPrefix(recordType, "customer"),
		slices.Contains([]string{"invoice", "salesorder", "estimate", "creditmemo", "cashsale", "cashrefund", "returnauthorization"}, recordType):
		return Customer
	}
	return Entity
}

// OfType returns the kind of a record type or a table, given in lower case.
func OfType(recordType string) Kind {
	switch _, isDocument := model.FindType(recordType); {
	case isDocument, strings.HasPrefix(recordType, "customtransaction"):
		return Document
	case strings.HasSuffix(recordType, "item") && !strings.HasPrefix(recordType, "custom"):
		return Item
	case recordType == "accountingperiod":
		return Period
	case recordType == "classification":
		return Class
	}
	return Kind(recordType)
}

// alike lists the kinds under which a read may have shown a record of this one.
func (k Kind) alike() []Kind {
	switch k {
	case Vendor, Customer, Employee:
		return []Kind{k, Entity}
	case Entity:
		return []Kind{Vendor, Customer, Employee, Entity}
	}
	return []Kind{k}
}

// IsID reports whether text can be an internal id.
func IsID(text string) bool {
	const longest = 19
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && len(digits) <= longest && strings.Trim(digits, "0123456789") == ""
}
