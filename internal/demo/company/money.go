package company

import (
	"time"

	"github.com/quagmt/udecimal"
)

// Cents is an amount of money in hundredths of its currency.
type Cents int64

// String returns the amount with two decimals, as in "-1840.50".
func (c Cents) String() string { return udecimal.MustFromInt64(int64(c), 2).StringFixed(2) }

// Float returns the nearest float, which prints as the exact amount.
func (c Cents) Float() float64 { return float64(c) / 100 }

// Abs returns the amount without its sign.
func (c Cents) Abs() Cents { return max(c, -c) }

// share returns the amount times numerator over denominator, with halves rounded away from zero.
func (c Cents) share(numerator, denominator int64) Cents {
	if c < 0 {
		return -(-c).share(numerator, denominator)
	}
	// Split, so that the product of a large amount and a rate cannot overflow.
	whole, rest := int64(c)/denominator, int64(c)%denominator
	return Cents(whole*numerator + (rest*numerator+denominator/2)/denominator)
}

// round returns the nearest amount that exists in the currency.
func (c *Currency) round(amount Cents) Cents { return amount.share(1, int64(c.Unit)) * c.Unit }

// Rate is an exchange rate in millionths.
type Rate int64

// Par is the rate of a currency against itself.
const Par Rate = 1_000_000

// Float returns the nearest float, which prints as the exact rate.
func (r Rate) Float() float64 { return float64(r) / float64(Par) }

// Convert returns an amount at this rate, rounded to the cent.
func (r Rate) Convert(amount Cents) Cents { return amount.share(int64(r), int64(Par)) }

// Rate returns the price of one currency in another. A rate holds for a whole
// month; days outside the calendar get that of the nearest month.
func (c *Company) Rate(from, to int, day time.Time) Rate {
	source, target := Find(c.Currencies, from).dollarsOn(day), Find(c.Currencies, to).dollarsOn(day)
	return (source*Par + target/2) / target
}

func (c *Currency) dollarsOn(day time.Time) Rate {
	month := (day.Year()-FirstYear)*12 + int(day.Month()) - 1
	return c.dollars[min(max(month, 0), len(c.dollars)-1)]
}

// inBase converts an amount into a subsidiary's base currency, in that currency's whole units.
func (c *Company) inBase(subsidiary int, rate Rate, amount Cents) Cents {
	return Find(c.Currencies, c.BaseCurrency(subsidiary)).round(rate.Convert(amount))
}
