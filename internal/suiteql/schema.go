package suiteql

import (
	"slices"
	"strings"
)

// The tables whose grain and amounts are known.
const (
	Transactions    = "transaction"
	Lines           = "transactionline"
	AccountingLines = "transactionaccountingline"
)

// IsLink reports whether a table links the lines of two transactions.
func IsLink(table string) bool {
	return table == "nexttransactionlinelink" || table == "previoustransactionlinelink"
}

// IsBudget reports whether a table holds budgets.
func IsBudget(table string) bool { return table == "budgets" || table == "budgetsmachine" }

// IsLedger reports whether a table holds transactions or their lines.
func IsLedger(table string) bool {
	return table == Transactions || table == Lines || table == AccountingLines
}

func isEntity(table string) bool { return table == "customer" || table == "vendor" }

// IsAmount reports whether the field is money on a transaction, a line or a budget.
func (f Field) IsAmount() bool {
	switch f.Table() {
	case Transactions, "budgets":
		return f.Name == "total" || f.IsForeign()
	case Lines, "budgetsmachine":
		return f.Name == "amount" || f.IsForeign()
	case AccountingLines:
		return f.Name == "amount" || f.Name == "debit" || f.Name == "credit"
	}
	return false
}

// IsForeign reports whether the field is an amount in its transaction's own currency.
func (f Field) IsForeign() bool {
	table := f.Table()
	return (table == Transactions || table == Lines) && strings.HasPrefix(f.Name, "foreign") || table == Lines && f.Name == "netamount"
}

func (f Field) isExchangeRate() bool {
	return strings.Contains(f.Name, "exchangerate") || f.Table() == "consolidatedexchangerate" && strings.HasSuffix(f.Name, "rate")
}

// Document returns the field that holds a relation's transaction id.
func (r *Relation) Document() Field {
	if r.Table == Transactions {
		return Field{r, "id"}
	}
	return Field{r, "transaction"}
}

// tableHas knows only the columns that rules ask about. Any table may have others.
func tableHas(table, column string) certainty {
	var known []string
	switch {
	case table == "dual":
		return lacks
	case table == Transactions:
		known = []string{"id", "type", "recordtype", "status", "tranid", "trandate", "duedate", "createddate", "currency", "entity",
			"exchangerate", "posting", "postingperiod", "approvalstatus", "voided",
			"total", "foreigntotal", "foreignamountpaid", "foreignamountunpaid"}
	case table == Lines:
		known = []string{"id", "transaction", "linesequencenumber", "mainline", "taxline", "iscogs", "item", "itemtype", "quantity",
			"subsidiary", "department", "class", "location", "foreignamount", "netamount"}
	case table == AccountingLines:
		known = []string{"transaction", "transactionline", "accountingbook", "account", "posting", "amount", "debit", "credit"}
	case IsLink(table):
		known = []string{"previousdoc", "previousline", "nextdoc", "nextline", "linktype"}
	case table == "account":
		known = []string{"id", "accttype", "acctnumber"}
	case table == "accountingperiod":
		known = []string{"id", "periodname", "startdate", "enddate"}
	}
	switch {
	case slices.Contains(known, column):
		return has
	case table == Lines && column == "amount":
		return likelyHas
	}
	return mayHave
}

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
