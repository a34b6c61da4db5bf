package company

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

const seeds = 3

var generated = map[string]*Company{}

// books returns a company that tests share, and so must not change.
func books(t testing.TB, name string, seed uint64) *Company {
	key := fmt.Sprint(name, seed)
	if generated[key] == nil {
		generated[key] = fresh(t, name, seed)
	}
	return generated[key]
}

func fresh(t testing.TB, name string, seed uint64) *Company {
	c, err := New(name, seed)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func overSeeds(t *testing.T, names []string, check func(*testing.T, *Company)) {
	for _, name := range names {
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) { check(t, books(t, name, seed)) })
		}
	}
}

func TestASeedGivesOneCompany(t *testing.T) {
	for _, name := range Names() {
		one, other := books(t, name, Seed), books(t, name, Seed+1)
		if !reflect.DeepEqual(one, fresh(t, name, Seed)) {
			t.Errorf("%s: one seed gave two companies", name)
		}
		if reflect.DeepEqual(one.Transactions, other.Transactions) {
			t.Errorf("%s: two seeds gave the same transactions", name)
		}
		shape := func(c *Company) []any { return []any{c.Accounts, c.Subsidiaries, c.Periods, c.Books, c.Views} }
		if !reflect.DeepEqual(shape(one), shape(other)) {
			t.Errorf("%s: two seeds gave different charts, subsidiaries or periods", name)
		}
	}
}

func TestAnUnknownCompanyGivesTheChoices(t *testing.T) {
	if _, err := New("grop", Seed); err == nil || !strings.Contains(err.Error(), "halvermoor, group, single") {
		t.Errorf("got %v", err)
	}
}

// Docs and users' tests quote Halvermoor's ids and figures.
func TestHalvermoorKeepsItsReleasedFigures(t *testing.T) {
	c, hash := books(t, Halvermoor, Seed), sha256.New()
	for _, txn := range c.Transactions {
		fmt.Fprintln(hash, txn.ID, txn.Number, txn.Date, txn.Period, txn.Entity, txn.Paid)
		for _, line := range txn.Lines {
			fmt.Fprintln(hash, line.Account, line.Department, line.Foreign, line.Base)
		}
	}
	for _, budget := range c.Budgets {
		fmt.Fprintln(hash, budget.ID, budget.Subsidiary, budget.Account, budget.Months)
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)); got != "d2b7c5454838878f4b1028747e3583cb4b37726425e9c7ce16264e46f1f18304" {
		t.Errorf("the books differ from those of release 0.1.0: %s", got)
	}
}

func TestEachBookBalancesInEverySubsidiaryAndPeriod(t *testing.T) {
	overSeeds(t, Names(), func(t *testing.T, c *Company) {
		for _, book := range c.Books {
			sums := map[[2]int]Cents{}
			for txn, line := range c.Posted(book.ID) {
				sums[[2]int{line.Subsidiary, txn.Period}] += line.Base
			}
			for key, sum := range sums {
				if sum != 0 {
					t.Errorf("%s: subsidiary and period %v are off by %s", book.Name, key, sum)
				}
			}
		}
	})
}

func TestEveryTransactionIsSound(t *testing.T) {
	overSeeds(t, Names(), func(t *testing.T, c *Company) {
		for _, txn := range c.Transactions {
			var foreign, base Cents
			for _, line := range txn.Lines {
				foreign += line.Foreign
				base += line.Base
				if account := Find(c.Accounts, line.Account); account.Summary || txn.Posting && account.InLedger() == txn.Statistical {
					t.Fatalf("%s posts to %s", txn.Number, account.Label())
				}
				if line.Foreign%Find(c.Currencies, txn.Currency).Unit != 0 || line.Base%Find(c.Currencies, c.BaseCurrency(line.Subsidiary)).Unit != 0 {
					t.Fatalf("%s has part of a yen: %+v", txn.Number, line)
				}
			}
			if !txn.Statistical && (foreign != 0 || base != 0) || txn.Unpaid() < 0 {
				t.Fatalf("%s is off by %s (%s in base), with %s unpaid", txn.Number, foreign, base, txn.Unpaid())
			}
			negative := txn.Type == Bill || txn.Type == BillPayment || txn.Type == PurchaseOrder || txn.Type == CreditMemo
			if !txn.Type.IsJournal() && (txn.ForeignTotal() == 0 || txn.ForeignTotal() < 0 != negative) {
				t.Fatalf("%s has the total %s", txn.Number, txn.ForeignTotal())
			}
		}
	})
}

func TestOpenItemsTieToTheirAccountsRevaluationAside(t *testing.T) {
	overSeeds(t, Names(), func(t *testing.T, c *Company) {
		for _, day := range []time.Time{Day(2025, 3, 31), Day(2026, 8, 15), Day(2026, 10, 31), c.Today} {
			gaps := map[[2]int]Cents{}
			for txn, line := range c.Posted(PrimaryBook) {
				if kind := Find(c.Accounts, line.Account).Type; (kind == "AcctRec" || kind == "AcctPay") && txn.Type != Revaluation && !txn.Date.After(day) {
					gaps[[2]int{line.Subsidiary, line.Account}] += line.Base
				}
			}
			for _, item := range c.OpenItems(day) {
				gaps[[2]int{item.Line.Subsidiary, item.Line.Account}] -= item.Base
			}
			for key, gap := range gaps {
				if gap != 0 {
					t.Errorf("%s: subsidiary and account %v are off by %s", day.Format(time.DateOnly), key, gap)
				}
			}
		}
	})
}

func TestADocumentIsOpenForWhatIsUnpaid(t *testing.T) {
	overSeeds(t, Names(), func(t *testing.T, c *Company) {
		open := map[int]OpenItem{}
		for _, item := range c.OpenItems(time.Time{}) {
			open[item.Transaction.ID] = item
		}
		for _, txn := range c.Transactions {
			item := open[txn.ID]
			if txn.Payable() && txn.Posting && (item.Foreign.Abs() != txn.Unpaid() || (item.Base == 0) != (txn.Unpaid() == 0)) {
				t.Fatalf("%s has %s unpaid, and is open for %s (%s in base)", txn.Number, txn.Unpaid(), item.Foreign, item.Base)
			}
		}
	})
}

func TestNoSubsidiaryRunsOutOfCash(t *testing.T) {
	overSeeds(t, Names(), func(t *testing.T, c *Company) {
		cash := map[int]Cents{}
		for _, line := range c.Posted(PrimaryBook) {
			if line.Account == Bank {
				cash[line.Subsidiary] += line.Base
			}
		}
		for subsidiary, balance := range cash {
			if balance <= 0 {
				t.Errorf("subsidiary %d ends with %s", subsidiary, balance)
			}
		}
	})
}

func TestConvertRoundsHalvesAwayFromZero(t *testing.T) {
	for amount, want := range map[Cents]Cents{1: 2, -1: -2, 2: 3, 9e15: 135e14} {
		if got := Rate(1_500_000).Convert(amount); got != want {
			t.Errorf("%s at 1.5 = %s, want %s", amount, got, want)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fresh(b, name, Seed)
			}
		})
	}
}
