package standin

import (
	"fmt"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
)

// The ids of the roles.
const (
	// Administrator gets a token, and then nothing from the connector.
	Administrator = 3
	Controller    = 1001
	Accountant    = 1002
	PayablesClerk = 1003
	Auditor       = 1004
)

// The entities of the named people. Each is an employee of the sample company.
const (
	Cora = company.Controller
	Amir = company.Accountant
	Rosa = company.ReceivablesClerk
	Pavo = company.PayablesClerk
)

// MostExtraPeople limits [Options.ExtraPeople].
const MostExtraPeople = 10_000

// ExtraPerson returns the entity of one of [Options.ExtraPeople], from 0. Their role is Accountant.
func ExtraPerson(n int) int { return 1_000_001 + n }

// choice is a person under one of their roles.
type choice struct {
	connector.User
	// About says what the role may do.
	About string
}

func choices(extraPeople int) []choice {
	staffOnly := []string{"employee"}
	roles := map[int]struct {
		connector.Role
		about string
	}{
		Administrator: {connector.Role{Name: "Administrator"}, "The connector refuses this role, as NetSuite's does."},
		Controller:    {connector.Role{Name: "Controller"}, "Reads and writes everything."},
		Accountant:    {connector.Role{Name: "Accountant", HiddenTables: staffOnly}, "Reads and writes the books, but cannot query employees."},
		PayablesClerk: {
			connector.Role{Name: "Payables Clerk", HiddenTables: []string{"employee", "budgets", "budgetsmachine"}, Writes: []string{"vendor", "vendorbill", "vendorpayment", "purchaseorder"}},
			"Writes only vendors and their orders, bills and payments. Cannot query employees or budgets.",
		},
		Auditor: {connector.Role{Name: "Auditor", ReadOnly: true}, "Reads everything, and has no tool that writes."},
	}
	var all []choice
	add := func(entity int, name string, ids ...int) {
		for _, id := range ids {
			role := roles[id]
			role.ID = id
			all = append(all, choice{connector.User{Entity: entity, Name: name, Role: role.Role}, role.about})
		}
	}
	add(Cora, "Cora Example", Controller, Auditor, Administrator)
	add(Amir, "Amir Example", Accountant)
	add(Rosa, "Rosa Example", Accountant, Auditor)
	add(Pavo, "Pavo Example", PayablesClerk)
	for n := range extraPeople {
		add(ExtraPerson(n), fmt.Sprintf("Person %d Example", n+1), Accountant)
	}
	return all
}

// subject is how NetSuite's tokens name a person under a role.
func subject(entity, role int) string { return fmt.Sprintf("%d;%d", role, entity) }

func (c choice) subject() string { return subject(c.Entity, c.Role.ID) }
