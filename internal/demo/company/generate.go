package company

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// The names of the companies.
const (
	// Halvermoor is three tidy subsidiaries.
	Halvermoor = "halvermoor"
	// Group is as untidy as a real account.
	Group = "group"
	// Single has no OneWorld.
	Single = "single"
)

// Names lists the companies, the default first.
func Names() []string { return []string{Halvermoor, Group, Single} }

// New returns a company's books for a seed. Every seed gives the same chart,
// subsidiaries and periods. The caller owns the company and may change it.
func New(name string, seed uint64) (*Company, error) {
	switch name {
	case Halvermoor:
		return Generate(seed), nil
	case Group:
		return newGenerator(seed).group(), nil
	case Single:
		return newGenerator(seed).single(), nil
	}
	return nil, fmt.Errorf("there is no sample company %q: choose one of %s", name, strings.Join(Names(), ", "))
}

// Generate returns Halvermoor's books for a seed.
func Generate(seed uint64) *Company { return newGenerator(seed).halvermoor() }

// generator lives through the two years a day at a time, so that ids follow
// the order of entry. It uses no floats, which keeps it the same on every processor.
type generator struct {
	*Company
	trade
	random *rand.Rand
	day    time.Time
	// agenda holds what is to happen on each day, by its Unix time.
	agenda map[int64][]func()
	// closingSteps run in order on the last day of each closed month, after all else.
	closingSteps []func(month *Period)
}

// trade says how much business a company does, and where.
type trade struct {
	// homes are the subsidiaries that customers and vendors are dealt to in turn.
	homes                         []int
	invoicesAYear                 []int
	purchasesAYear, expensesAYear int
}

func newGenerator(seed uint64) *generator {
	return &generator{
		Company: &Company{
			Today:       Day(LastYear, 12, 31),
			FiscalMonth: time.January,
			Departments: departments(),
			Accounts:    chartOfAccounts(),
			Items:       catalogue(),
			numbered:    map[Type]int{},
			rates:       map[RateKey]*ConsolidatedRate{},
		},
		random: rand.New(rand.NewPCG(seed, 0)),
		agenda: map[int64][]func(){},
	}
}

// planBusiness plans what every company does.
func (g *generator) planBusiness() {
	g.addEntities()
	g.planSales()
	g.planPurchases()
	g.planJournals()
}

// run carries out the agenda.
func (g *generator) run() {
	for g.day = Day(FirstYear, 1, 1); !g.day.After(g.Today); g.day = g.day.AddDate(0, 0, 1) {
		for _, event := range g.agenda[g.day.Unix()] {
			event()
		}
		if month := g.Period(Month, g.day); month.Closed && month.End.Equal(g.day) {
			for _, step := range g.closingSteps {
				step(month)
			}
		}
	}
}

// trading returns the subsidiaries that have customers, vendors and staff.
func (g *generator) trading() []*Subsidiary {
	return slices.DeleteFunc(slices.Clone(g.Subsidiaries), func(s *Subsidiary) bool { return s.Elimination || s.Inactive })
}

// on puts an event on the agenda. One that falls outside the two years never happens.
func (g *generator) on(day time.Time, event func()) {
	g.agenda[day.Unix()] = append(g.agenda[day.Unix()], event)
}

// lastDay stands for the last day of any month.
const lastDay = 31

// monthly puts an event on the agenda for each trading subsidiary, on one day of every month.
func (g *generator) monthly(day int, event func(*Subsidiary)) {
	for _, month := range g.Months() {
		for _, s := range g.trading() {
			g.on(month.Start.AddDate(0, 0, min(day, month.End.Day())-1), func() { event(s) })
		}
	}
}

// after puts an event at least one day ahead.
func (g *generator) after(least, most int, event func()) {
	g.on(g.day.AddDate(0, 0, g.between(least, most)), event)
}

func (g *generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) dayIn(year int) time.Time { return Day(year, 1, g.between(1, 365)) }

func (g *generator) amount(least, most int) Cents { return Cents(g.between(least*100, most*100)) }

// amountIn is amount for any currency, with a yen for a cent.
func (g *generator) amountIn(currency, least, most int) Cents {
	return g.amount(least, most) * Find(g.Currencies, currency).Unit
}

func pick[T any](g *generator, list []T) T { return list[g.random.IntN(len(list))] }

// favourite picks early entries more often, as a few customers bring most sales.
func favourite[T any](g *generator, list []T) T {
	return list[g.random.IntN(1+g.random.IntN(len(list)))]
}

// stamp has a transaction entered today during office hours, and dated today unless it has a date.
func (g *generator) stamp(t *Transaction) *Transaction {
	if t.Date.IsZero() {
		t.Date = g.day
	}
	t.Created = g.day.Add(time.Duration(g.between(7*3600, 19*3600)) * time.Second)
	t.Modified = t.Created
	return t
}

// enter stamps a transaction and adds it to the books.
func (g *generator) enter(t *Transaction, typed []Line) *Transaction {
	g.Compose(g.stamp(t), typed)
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
