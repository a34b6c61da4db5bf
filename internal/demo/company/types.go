package company

// Type is the code in transaction.type.
type Type string

// The types that the company uses.
const (
	Invoice          Type = "CustInvc"
	CreditMemo       Type = "CustCred"
	CustomerPayment  Type = "CustPymt"
	SalesOrder       Type = "SalesOrd"
	Bill             Type = "VendBill"
	BillPayment      Type = "VendPymt"
	PurchaseOrder    Type = "PurchOrd"
	Journal          Type = "Journal"
	Deposit          Type = "Deposit"
	Revaluation      Type = "FxReval"
	PeriodEndJournal Type = "PEJrnl"
)

// IsJournal reports whether the type is all ledger lines, with no total.
func (t Type) IsJournal() bool { return t == Journal || t == Revaluation || t == PeriodEndJournal }

// Kind is what a type is called in other places.
type Kind struct {
	Type       Type
	RecordType string
	Title      string
	prefix     string
}

// Kinds lists the types that the record tools know.
func Kinds() []Kind {
	return []Kind{
		{Invoice, "invoice", "Invoice", "INV"},
		{CreditMemo, "creditmemo", "Credit Memo", "CM"},
		{CustomerPayment, "customerpayment", "Payment", "PMT"},
		{SalesOrder, "salesorder", "Sales Order", "SO"},
		{Bill, "vendorbill", "Bill", "BILL"},
		{BillPayment, "vendorpayment", "Bill Payment", "BP"},
		{PurchaseOrder, "purchaseorder", "Purchase Order", "PO"},
		{Journal, "journalentry", "Journal", "JE"},
	}
}

// Kind returns the type's other names.
func (t Type) Kind() Kind {
	switch t {
	case Deposit:
		return Kind{Type: t, RecordType: "deposit", Title: "Deposit", prefix: "DEP"}
	case Revaluation:
		return Kind{Type: t, RecordType: "fxreval", Title: "Currency Revaluation", prefix: "REV"}
	case PeriodEndJournal:
		return Kind{Type: t, RecordType: "", Title: "Period End Journal", prefix: "PEJ"}
	}
	for _, kind := range Kinds() {
		if kind.Type == t {
			return kind
		}
	}
	return Kind{}
}
