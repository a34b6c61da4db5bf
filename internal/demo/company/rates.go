package company

// RateType is account.generalrate.
type RateType string

// The consolidated rates of a period.
const (
	Current    RateType = "CURRENT"
	Average    RateType = "AVERAGE"
	Historical RateType = "HISTORICAL"
)

// RateKey says what a consolidated rate is for. From and To are subsidiaries.
type RateKey struct{ From, To, Period, Book int }

// ConsolidatedRate translates a subsidiary into one of the parents above it.
type ConsolidatedRate struct {
	ID int
	RateKey
	Current, Average, Historical Rate
}

// ConsolidatedRate returns one stored rate. One that was never set is Par, as from a subsidiary to itself.
func (c *Company) ConsolidatedRate(key RateKey, kind RateType) Rate {
	stored := c.rates[key]
	switch {
	case stored == nil:
		return Par
	case kind == Average:
		return stored.Average
	case kind == Historical:
		return stored.Historical
	}
	return stored.Current
}

// Translate returns a line's amount in a parent's currency, rounded to the cent.
// An account at the current rate takes that of the period reported, and any
// other account its rate in the transaction's own period.
func (c *Company) Translate(t *Transaction, line *Line, parent, reported, book int) Cents {
	if line.Subsidiary == parent {
		return line.Base
	}
	kind := Find(c.Accounts, line.Account).GeneralRate
	key := RateKey{From: line.Subsidiary, To: parent, Period: t.Period, Book: book}
	if kind == Current {
		key.Period = reported
	}
	return c.ConsolidatedRate(key, kind).Convert(line.Base)
}

// directRates gives the rates from a subsidiary to its own parent.
type directRates func(child *Subsidiary, period *Period, book *Book) (current, average, historical Rate)

// addConsolidatedRates stores rates from each subsidiary to every parent above
// it. Those of a grandchild are the product of the direct ones.
func (c *Company) addConsolidatedRates(direct directRates) {
	for _, period := range c.Periods {
		if period.Span != Month {
			continue
		}
		for _, book := range c.Books {
			for _, from := range c.Subsidiaries {
				c.addRatesUpwards(from, period, book, direct)
			}
		}
	}
}

func (c *Company) addRatesUpwards(from *Subsidiary, period *Period, book *Book, direct directRates) {
	soFar := ConsolidatedRate{Current: Par, Average: Par, Historical: Par}
	for child := from; child.Parent != 0; child = Find(c.Subsidiaries, child.Parent) {
		current, average, historical := direct(child, period, book)
		soFar = ConsolidatedRate{
			ID:         len(c.ConsolidatedRates) + 1,
			RateKey:    RateKey{From: from.ID, To: child.Parent, Period: period.ID, Book: book.ID},
			Current:    soFar.Current.times(current),
			Average:    soFar.Average.times(average),
			Historical: soFar.Historical.times(historical),
		}
		stored := new(soFar)
		c.ConsolidatedRates = append(c.ConsolidatedRates, stored)
		c.rates[stored.RateKey] = stored
	}
}

func (r Rate) times(other Rate) Rate { return (r*other + Par/2) / Par }

// oneRateAMonth uses the month's exchange rate for all three.
func (c *Company) oneRateAMonth(child *Subsidiary, period *Period, _ *Book) (current, average, historical Rate) {
	rate := c.Rate(child.Currency, c.BaseCurrency(child.Parent), period.Start)
	return rate, rate, rate
}

// threeRatesAMonth has the current rate close the month, and the others lie on
// the way there. The adjustment-only book weighs its average differently.
func (c *Company) threeRatesAMonth(child *Subsidiary, period *Period, book *Book) (current, average, historical Rate) {
	opening := c.Rate(child.Currency, c.BaseCurrency(child.Parent), period.Start)
	closing := c.closingRate(child.Currency, c.BaseCurrency(child.Parent), period)
	average = (opening + closing) / 2
	if book.AdjustmentOnly {
		average = (opening + 2*closing) / 3
	}
	return closing, average, (3*opening + closing) / 4
}

// closingRate is the rate at the end of a period, at which the next month trades.
func (c *Company) closingRate(from, to int, period *Period) Rate {
	return c.Rate(from, to, period.End.AddDate(0, 0, 1))
}
