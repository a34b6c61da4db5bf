package company

import (
	"reflect"
	"slices"
	"testing"
)

func TestASeedGivesOneCompany(t *testing.T) {
	if !reflect.DeepEqual(Generate(Seed), Generate(Seed)) {
		t.Error("one seed gave two companies")
	}
	if reflect.DeepEqual(Generate(Seed), Generate(Seed+1)) {
		t.Error("two seeds gave one company")
	}
}

func TestEveryTransactionBalances(t *testing.T) {
	for seed := range uint64(3) {
		c := Generate(seed)
		if n := len(c.Transactions); n < 19_000 || n > 21_000 {
			t.Errorf("seed %d: %d transactions, want about 20,000", seed, n)
		}
		for _, txn := range c.Transactions {
			var foreign, base Cents
			for _, line := range txn.Lines {
				foreign += line.Foreign
				base += line.Base
			}
			if foreign != 0 || base != 0 || txn.Unpaid() < 0 {
				t.Fatalf("seed %d: %s is off by %s (%s in base), with %s unpaid", seed, txn.Number, foreign, base, txn.Unpaid())
			}
		}
	}
}

func TestAPaidDocumentLeavesNothingInTheLedger(t *testing.T) {
	c := Generate(Seed)
	open := map[int]Cents{}
	for txn, line := range c.Posted(PrimaryBook) {
		if line.Account == Receivables || line.Account == Payables {
			if txn.AppliedTo != 0 {
				txn = Find(c.Transactions, txn.AppliedTo)
			}
			open[txn.ID] += line.Base
		}
	}
	for id, balance := range open {
		if txn := Find(c.Transactions, id); txn.Payable() && (txn.Unpaid() == 0) != (balance == 0) {
			t.Fatalf("%s has %s unpaid and %s in the ledger", txn.Number, txn.Unpaid(), balance)
		}
	}
}

func TestTheAwkwardCasesAreThere(t *testing.T) {
	c := Generate(Seed)
	for name, is := range map[string]func(*Transaction) bool{
		"foreign invoice":     func(t *Transaction) bool { return t.Type == Invoice && t.Rate != Par },
		"part-paid invoice":   func(t *Transaction) bool { return t.Type == Invoice && t.Paid > 0 && t.Unpaid() > 0 },
		"unapplied credit":    func(t *Transaction) bool { return t.Type == CreditMemo && t.AppliedTo == 0 },
		"exchange difference": func(t *Transaction) bool { return t.Type == CustomerPayment && len(t.Lines) == 3 },
		"unapproved journal":  func(t *Transaction) bool { return t.Type == Journal && !t.Posting },
		"unapproved bill":     func(t *Transaction) bool { return t.Type == Bill && !t.Posting },
		"open order":          func(t *Transaction) bool { return t.Type == SalesOrder && !t.Billed },
		"tax-book journal":    func(t *Transaction) bool { return !t.InBook(PrimaryBook) },
	} {
		if !slices.ContainsFunc(c.Transactions, is) {
			t.Errorf("no %s", name)
		}
	}
}

func TestConvertRoundsHalvesAwayFromZero(t *testing.T) {
	for amount, want := range map[Cents]Cents{1: 2, -1: -2, 2: 3, 9e15: 135e14} {
		if got := Rate(1_500_000).Convert(amount); got != want {
			t.Errorf("%s at 1.5 = %s, want %s", amount, got, want)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		Generate(Seed)
	}
}
