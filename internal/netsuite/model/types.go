package model

import (
	"slices"
	"strings"
)

// TransactionType pairs a value of transaction.type with its value of transaction.recordtype.
type TransactionType struct{ Code, Record string }

var transactionTypes = [...]TransactionType{
	{"CustInvc", "invoice"}, {"CustCred", "creditmemo"}, {"CustPymt", "customerpayment"},
	{"CustDep", "customerdeposit"}, {"CustRfnd", "customerrefund"}, {"DepAppl", "depositapplication"},
	{"CashSale", "cashsale"}, {"CashRfnd", "cashrefund"}, {"SalesOrd", "salesorder"},
	{"Estimate", "estimate"}, {"Opprtnty", "opportunity"}, {"RtnAuth", "returnauthorization"},
	{"PurchOrd", "purchaseorder"}, {"PurchReq", "purchaserequisition"}, {"VendBill", "vendorbill"},
	{"VendCred", "vendorcredit"}, {"VendPymt", "vendorpayment"}, {"VPrep", "vendorprepayment"},
	{"VendAuth", "vendorreturnauthorization"}, {"ExpRept", "expensereport"}, {"Journal", "journalentry"},
	{"Check", "check"}, {"Deposit", "deposit"}, {"Transfer", "transfer"}, {"FxReval", "fxreval"},
	{"CardChrg", "creditcardcharge"}, {"CardRfnd", "creditcardrefund"}, {"ItemRcpt", "itemreceipt"},
	{"ItemShip", "itemfulfillment"}, {"InvAdjst", "inventoryadjustment"}, {"InvTrnfr", "inventorytransfer"},
	{"TrnfrOrd", "transferorder"}, {"WorkOrd", "workorder"}, {"WOCompl", "workordercompletion"},
	{"Build", "assemblybuild"}, {"RevArrng", "revenuearrangement"},
}

// Journal is the type on which every line is a main line.
const Journal = "Journal"

// PeriodEndJournal is the type of a closing entry, which statements leave out. Its record id is not known.
const PeriodEndJournal = "PEJrnl"

// NetSuite reports the Totals of these types negative, and of those positive.
var (
	NegativeTotals = Names{"VendBill", "VendPymt", "PurchOrd", "ItemRcpt", "RtnAuth"}
	PositiveTotals = Names{"CustInvc", "CashSale", "SalesOrd"}
)

// TransactionTypes lists the common types of transaction. NetSuite has more.
func TransactionTypes() []TransactionType { return slices.Clone(transactionTypes[:]) }

// FindType returns the type that has name as its code or record id, in any letter case.
func FindType(name string) (TransactionType, bool) {
	for _, t := range &transactionTypes {
		if strings.EqualFold(t.Code, name) || strings.EqualFold(t.Record, name) {
			return t, true
		}
	}
	return TransactionType{}, false
}
