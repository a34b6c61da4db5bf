// Package statement writes a bank's view of a sample company's month. It knows
// which lines belong together, and shares no code with what finds that out.
package statement

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"nsx/internal/demo/company"
)

// Statement is a month of one subsidiary's operating account.
type Statement struct {
	Account, Currency string
	From, To          time.Time
	Opening, Closing  company.Cents
	Lines             []Line
}

// Line is a movement, with the truth about it.
type Line struct {
	Date            time.Time
	Amount          company.Cents
	Text, Reference string
	// Books are the postings that it stands for. Lines with the same ones stand for them together.
	Books []Posting
	// IsError marks the month's one mistake of the bank's.
	IsError bool
}

// Posting is a line of the books on the account.
type Posting struct {
	*company.Transaction
	Line *company.Line
}

// bank makes up one month.
type bank struct {
	*rand.Rand
	company *company.Company
	// unit is the currency's smallest amount.
	unit company.Cents
	Statement
}

// Generate returns the month that holds a day. A posting reaches the bank in the month that the books mark it
// cleared in. What only the bank has nets to zero, so any month can be the first, and months follow on whatever their seeds.
func Generate(c *company.Company, subsidiary int, day time.Time, seed uint64) Statement {
	from := company.Day(day.Year(), day.Month(), 1)
	currency := company.Find(c.Currencies, c.BaseCurrency(subsidiary))
	b := &bank{Rand: rand.New(rand.NewPCG(seed, uint64(from.Unix())+uint64(subsidiary))), company: c, unit: currency.Unit}
	b.Statement = Statement{Account: fmt.Sprintf("5550%04d", subsidiary), Currency: currency.Name, From: from, To: from.AddDate(0, 1, -1)}
	var cleared []Posting
	for t, line := range c.Posted(company.PrimaryBook) {
		switch {
		case line.Account != company.Bank || line.Subsidiary != subsidiary || line.Base == 0 || line.Cleared.IsZero():
		case line.Cleared.Before(b.From):
			b.Opening += line.Base
		case !line.Cleared.After(b.To):
			cleared = append(cleared, Posting{Transaction: t, Line: line})
		}
	}
	b.Closing = b.Opening + totalOf(cleared)
	for _, posting := range b.addBatches(cleared) {
		b.addPosting(posting)
	}
	b.addError()
	b.addOwnItems()
	b.Shuffle(len(b.Lines), func(i, j int) { b.Lines[i], b.Lines[j] = b.Lines[j], b.Lines[i] })
	slices.SortStableFunc(b.Lines, func(x, y Line) int { return cmp.Or(x.Date.Compare(y.Date), rank(x)-rank(y)) })
	return b.Statement
}

// rank puts a repeated line after its original.
func rank(line Line) int {
	if line.IsError {
		return 1
	}
	return 0
}

func totalOf(postings []Posting) (total company.Cents) {
	for _, p := range postings {
		total += p.Line.Base
	}
	return total
}

func (b *bank) chance(percent int) bool { return b.IntN(100) < percent }

func (b *bank) oneOf(texts ...string) string { return texts[b.IntN(len(texts))] }

func (b *bank) anyDay() time.Time { return b.From.AddDate(0, 0, b.IntN(b.To.Day())) }

func (p Posting) isCheque() bool { return p.Line.Cleared.After(p.Date.AddDate(0, 0, 7)) }

// addBatches pays some days' bills in one run and banks some receipts together. It returns the other postings.
func (b *bank) addBatches(postings []Posting) (single []Posting) {
	type key struct {
		kind company.Type
		day  int
	}
	var keys []key
	batches := map[key][]Posting{}
	for _, p := range postings {
		k := key{kind: p.Type, day: p.Date.YearDay()}
		if p.Type == company.CustomerPayment {
			k.day /= 3
		}
		if p.isCheque() || p.Type != company.BillPayment && p.Type != company.CustomerPayment || b.chance(15) {
			single = append(single, p)
			continue
		}
		if batches[k] == nil {
			keys = append(keys, k)
		}
		batches[k] = append(batches[k], p)
	}
	for _, k := range keys {
		batch := batches[k]
		if len(batch) < 2 || b.chance(60) {
			single = append(single, batch...)
			continue
		}
		last := slices.MaxFunc(batch, func(x, y Posting) int { return x.Line.Cleared.Compare(y.Line.Cleared) })
		text := b.oneOf("BRANCH DEPOSIT", "LOCKBOX", "REMOTE DEPOSIT")
		if k.kind == company.BillPayment {
			text = b.oneOf("PAYMENT RUN", "ACH BATCH", "BULK PAYMENT")
		}
		b.Lines = append(b.Lines, Line{Date: last.Line.Cleared, Amount: totalOf(batch), Text: fmt.Sprintf("%s %06d", text, b.IntN(1e6)), Books: batch})
	}
	return single
}

// addPosting shows a posting as one line or, for some large ones, as two.
func (b *bank) addPosting(p Posting) {
	line := Line{Date: p.Line.Cleared, Amount: p.Line.Base, Books: []Posting{p}}
	line.Text, line.Reference = b.describe(p)
	if line.Amount.Abs() > 20_000_00*b.unit && !p.isCheque() && b.chance(25) {
		part := line
		part.Amount = line.Amount / b.unit * company.Cents(30+b.IntN(21)) / 100 * b.unit
		line.Amount -= part.Amount
		b.Lines = append(b.Lines, part)
	}
	b.Lines = append(b.Lines, line)
}

// addError has the bank take a line twice, or swap two digits of one.
func (b *bank) addError() {
	shares := map[Posting]int{}
	for _, line := range b.Lines {
		shares[line.Books[0]]++
	}
	for _, at := range b.Perm(len(b.Lines)) {
		line := &b.Lines[at]
		if len(line.Books) > 1 || shares[line.Books[0]] > 1 {
			continue
		}
		place := b.unit * []company.Cents{1, 100, 1000}[b.IntN(3)]
		low, high := line.Amount/place%10, line.Amount/place/10%10
		if low == high || line.Amount.Abs() < 100*place || b.chance(25) {
			twice := *line
			twice.Books, twice.IsError = nil, true
			b.Lines = append(b.Lines, twice)
		} else {
			line.Amount, line.IsError = line.Amount+9*(low-high)*place, true
		}
		return
	}
}

// addOwnItems adds fees, some of them equal, and the one transfer that brings the balance back to the books'.
func (b *bank) addOwnItems() {
	fee := company.Cents(15+5*b.IntN(6)) * 100 * b.unit
	for range 2 {
		b.Lines = append(b.Lines, Line{Date: b.anyDay(), Amount: -fee, Text: "WIRE FEE"})
	}
	b.Lines = append(b.Lines, Line{Date: b.To, Amount: -company.Cents(4000+b.IntN(8000)) * b.unit, Text: "MONTHLY SERVICE CHARGE"})
	rest := b.Closing - b.Opening
	for _, line := range b.Lines {
		rest -= line.Amount
	}
	transfer := Line{Date: b.anyDay(), Amount: rest, Text: "TRANSFER IN, NO ADVICE"}
	if rest < 0 {
		transfer.Text = "DIRECT DEBIT, NO ADVICE"
	}
	b.Lines = append(b.Lines, transfer)
}
