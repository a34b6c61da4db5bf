package company

import (
	"math/rand/v2"
	"time"
)

// generator lives through the two years a day at a time, so that ids follow
// dates. It uses no floats, which keeps it the same on every processor.
type generator struct {
	*Company
	random *rand.Rand
	day    time.Time
	// agenda holds what is to happen on each day, by its Unix time.
	agenda map[int64][]func()
	// cleared holds how much of each invoice or bill is settled, in its base currency.
	cleared map[int]Cents
}

// Generate returns the company of a seed. The caller owns it and may change it.
func Generate(seed uint64) *Company {
	g := &generator{
		Company: &Company{Today: Day(LastYear, 12, 31), numbered: map[Type]int{}},
		random:  rand.New(rand.NewPCG(seed, 0)),
		agenda:  map[int64][]func(){},
		cleared: map[int]Cents{},
	}
	g.setUp()
	g.planSales()
	g.planPurchases()
	g.planJournals()
	for g.day = Day(FirstYear, 1, 1); !g.day.After(g.Today); g.day = g.day.AddDate(0, 0, 1) {
		for _, event := range g.agenda[g.day.Unix()] {
			event()
		}
	}
	g.budget()
	return g.Company
}

// on puts an event on the agenda. One that falls after Today never happens.
func (g *generator) on(day time.Time, event func()) {
	g.agenda[day.Unix()] = append(g.agenda[day.Unix()], event)
}

// after puts an event at least one day ahead.
func (g *generator) after(least, most int, event func()) {
	g.on(g.day.AddDate(0, 0, g.between(least, most)), event)
}

func (g *generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) dayIn(year int) time.Time { return Day(year, 1, g.between(1, 365)) }

func (g *generator) amount(least, most int) Cents { return Cents(g.between(least*100, most*100)) }

func pick[T any](g *generator, list []T) T { return list[g.random.IntN(len(list))] }

// favourite picks early entries more often, as a few customers bring most sales.
func favourite[T any](g *generator, list []T) T {
	return list[g.random.IntN(1+g.random.IntN(len(list)))]
}

// enter dates a transaction today, during office hours, and adds it to the books.
func (g *generator) enter(t *Transaction, typed []Line) *Transaction {
	t.Date = g.day
	t.Created = g.day.Add(time.Duration(g.between(7*3600, 19*3600)) * time.Second)
	t.Modified = t.Created
	g.Compose(t, typed)
	g.Add(t)
	return t
}

func document(kind Type, with *Entity) *Transaction {
	return &Transaction{Type: kind, Entity: with.ID, Subsidiary: with.Subsidiary, Currency: with.Currency}
}

// approval leaves some documents of the open months waiting.
func (g *generator) approval() Approval {
	if !g.Period(Month, g.day).Closed && g.chance(15) {
		return Pending
	}
	return Approved
}

// budget plans each month at a round figure near what really happened.
func (g *generator) budget() {
	type cell struct{ subsidiary, account, period int }
	actual := map[cell]Cents{}
	for t, line := range g.Posted(PrimaryBook) {
		actual[cell{t.Subsidiary, line.Account, t.Period}] += line.Base
	}
	accounts := []int{
		TentSales, PackSales, ClothingSales, RepairSales, Materials, Freight,
		Wages, Training, Advertising, Rent, Utilities, Software, Depreciation,
	}
	for year := FirstYear; year <= LastYear; year++ {
		for _, subsidiary := range g.Subsidiaries {
			for _, account := range accounts {
				budget := &Budget{ID: len(g.Budgets) + 1, Year: g.Period(Year, Day(year, 1, 1)).ID, Subsidiary: subsidiary.ID, Account: account}
				for month := time.January; month <= time.December; month++ {
					period := g.Period(Month, Day(year, month, 1)).ID
					near := actual[cell{subsidiary.ID, account, period}].Abs().share(int64(g.between(88, 112)), 100)
					amount := max(near.share(1, 100_00), 1) * 100_00
					budget.Months = append(budget.Months, BudgetMonth{period, amount})
					budget.Total += amount
				}
				g.Budgets = append(g.Budgets, budget)
			}
		}
	}
}
