package company

import "strings"

// Ids of the employees.
const (
	Controller = iota + 1
	Accountant
	ReceivablesClerk
	PayablesClerk
	SalesAssistant
	Buyer
)

// addEmployees adds the staff, and says who entered and who last changed each transaction.
func (c *Company) addEmployees() {
	add := func(id int, job string, department int) {
		email := strings.ToLower(strings.ReplaceAll(job, " ", ".")) + "@example.com"
		c.Employees = append(c.Employees, &Employee{Named: Named{id, job}, Email: email, Subsidiary: Root, Department: department})
	}
	add(Controller, "Controller", Administration)
	add(Accountant, "Staff Accountant", Administration)
	add(ReceivablesClerk, "Receivables Clerk", Administration)
	add(PayablesClerk, "Payables Clerk", Administration)
	add(SalesAssistant, "Sales Assistant", Sales)
	add(Buyer, "Buyer", Workshop)

	for _, t := range c.Transactions {
		t.CreatedBy = c.enteredBy(t)
		t.ModifiedBy = t.CreatedBy
		if t.Approval == Approved {
			t.ModifiedBy = Controller
		}
	}
}

func (c *Company) enteredBy(t *Transaction) int {
	switch t.Type {
	case SalesOrder:
		return SalesAssistant
	case PurchaseOrder:
		return Buyer
	case Invoice, CreditMemo, CustomerPayment, Deposit:
		return ReceivablesClerk
	case Bill, BillPayment:
		return PayablesClerk
	}
	if t.Type != Journal || t.Subsidiary == Elimination || Find(c.Periods, t.Period).Adjust {
		return Controller
	}
	return Accountant
}
