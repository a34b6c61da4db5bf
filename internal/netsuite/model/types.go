package model

import (
	"slices"
	"strings"
)

// TransactionType is what is known of one type of transaction.
type TransactionType struct {
	// Code is its value of transaction.type, and Record that of transaction.recordtype.
	Code, Record string
	// Plural names its documents in a sentence, where the code will not do.
	Plural string
	// Total is the sign of its Totals, and Lines that of its item lines' amounts and quantities. Each is 0 if not known.
	Total, Lines int
	// NeverPosts is set for an order, and HasParty if it always has a customer or vendor.
	NeverPosts, HasParty bool
	// Becomes lists the types that state the same sale or purchase again, later.
	Becomes Names
	// ReducedBy is the type that takes part of it back.
	ReducedBy string
}

var transactionTypes = [...]TransactionType{
	{Code: "CustInvc", Record: "invoice", Plural: "invoices", Total: 1, Lines: -1, HasParty: true, Becomes: Names{"CustPymt"}, ReducedBy: "CustCred"},
	{Code: "CustCred", Record: "creditmemo", Plural: "credit memos", Total: -1, Lines: 1, HasParty: true},
	{Code: "CustPymt", Record: "customerpayment", Plural: "customer payments", HasParty: true},
	{Code: "CustDep", Record: "customerdeposit", HasParty: true},
	{Code: "CustRfnd", Record: "customerrefund", HasParty: true},
	{Code: "DepAppl", Record: "depositapplication", HasParty: true},
	{Code: "CashSale", Record: "cashsale", Plural: "cash sales", Total: 1, Lines: -1},
	{Code: "CashRfnd", Record: "cashrefund"},
	{Code: "SalesOrd", Record: "salesorder", Plural: "sales orders", Total: 1, Lines: -1, NeverPosts: true, HasParty: true, Becomes: Names{"CustInvc", "CashSale"}},
	{Code: "Estimate", Record: "estimate", NeverPosts: true, HasParty: true, Becomes: Names{"SalesOrd", "CustInvc"}},
	{Code: "Opprtnty", Record: "opportunity", NeverPosts: true, HasParty: true, Becomes: Names{"Estimate", "SalesOrd"}},
	{Code: "RtnAuth", Record: "returnauthorization", Total: -1, NeverPosts: true, HasParty: true, Becomes: Names{"CustCred"}},
	{Code: "PurchOrd", Record: "purchaseorder", Plural: "purchase orders", Total: -1, Lines: 1, NeverPosts: true, HasParty: true, Becomes: Names{"VendBill", "ItemRcpt"}},
	{Code: "PurchReq", Record: "purchaserequisition", NeverPosts: true, Becomes: Names{"PurchOrd"}},
	{Code: "VendBill", Record: "vendorbill", Plural: "bills", Total: -1, Lines: 1, HasParty: true, Becomes: Names{"VendPymt"}, ReducedBy: "VendCred"},
	{Code: "VendCred", Record: "vendorcredit", Plural: "bill credits", HasParty: true},
	{Code: "VendPymt", Record: "vendorpayment", Plural: "bill payments", Total: -1, HasParty: true},
	{Code: "VPrep", Record: "vendorprepayment", HasParty: true},
	{Code: "VendAuth", Record: "vendorreturnauthorization", NeverPosts: true, HasParty: true, Becomes: Names{"VendCred"}},
	{Code: "ExpRept", Record: "expensereport"},
	{Code: Journal, Record: "journalentry", Plural: "journals"},
	{Code: "Check", Record: "check"},
	{Code: "Deposit", Record: "deposit"},
	{Code: "Transfer", Record: "transfer"},
	{Code: "FxReval", Record: "fxreval"},
	{Code: "CardChrg", Record: "creditcardcharge"},
	{Code: "CardRfnd", Record: "creditcardrefund"},
	{Code: "ItemRcpt", Record: "itemreceipt", Total: -1},
	{Code: "ItemShip", Record: "itemfulfillment"},
	{Code: "InvAdjst", Record: "inventoryadjustment"},
	{Code: "InvTrnfr", Record: "inventorytransfer"},
	{Code: "TrnfrOrd", Record: "transferorder", NeverPosts: true},
	{Code: "WorkOrd", Record: "workorder", NeverPosts: true},
	{Code: "WOCompl", Record: "workordercompletion"},
	{Code: "Build", Record: "assemblybuild"},
	{Code: "RevArrng", Record: "revenuearrangement"},
}

// Journal is the type on which every line is a main line.
const Journal = "Journal"

// PeriodEndJournal is the type of a closing entry, which statements leave out. Its record id is not known.
const PeriodEndJournal = "PEJrnl"

// OftenApproved are the types that wait for approval in many accounts, and post nothing until then.
var OftenApproved = Names{"VendBill", "VendCred", "ExpRept", Journal}

// TransactionTypes lists the common types of transaction. NetSuite has more.
func TransactionTypes() []TransactionType { return slices.Clone(transactionTypes[:]) }

// FindType returns the type that has name as its code or record id, in any letter case.
func FindType(name string) (TransactionType, bool) {
	for i := range transactionTypes {
		t := &transactionTypes[i]
		if len(name) == len(t.Code) && strings.EqualFold(t.Code, name) || len(name) == len(t.Record) && strings.EqualFold(t.Record, name) {
			return *t, true
		}
	}
	return TransactionType{}, false
}

// Value gives the columns of a transaction that its type settles.
func (t *TransactionType) Value(column string) (string, bool) {
	switch column {
	case "type":
		return t.Code, true
	case "recordtype":
		return t.Record, true
	case "posting":
		return "F", t.NeverPosts
	}
	return "", false
}
