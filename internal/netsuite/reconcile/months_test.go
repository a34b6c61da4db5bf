package reconcile_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/demo/company"
	"nsx/internal/demo/statement"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reconcile"
	"nsx/internal/sheet"
	"nsx/internal/sheet/bank"
)

var (
	months    = flag.Int("months", 8, "how many seeded months to reconcile; the full run is 100")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first sample company")
)

func decimal(amount company.Cents) udecimal.Decimal { return udecimal.MustFromInt64(int64(amount), 2) }

// addEqualAmounts repeats some payments within a few days, to the same party or to another.
func addEqualAmounts(c *company.Company, random *rand.Rand) {
	payments := slices.DeleteFunc(slices.Clone(c.Transactions), func(t *company.Transaction) bool { return t.Type != company.BillPayment })
	for _, original := range payments {
		day := original.Date.AddDate(0, 0, random.IntN(4))
		if random.IntN(10) > 0 || !day.Before(c.Today) {
			continue
		}
		again := &company.Transaction{Type: original.Type, Date: day, Subsidiary: original.Subsidiary, Currency: original.Currency, Entity: original.Entity}
		if other := payments[random.IntN(len(payments))]; other.ToSubsidiary == 0 && random.IntN(3) > 0 {
			again.Entity = other.Entity
		}
		c.Compose(again, original.Typed()[:1])
		again.Lines[0].Cleared = day.AddDate(0, 0, random.IntN(4))
		c.Add(again)
	}
}

// cashBook is what the ledger would read. Without marks, nothing shows as cleared.
func cashBook(c *company.Company, subsidiary int, s statement.Statement, since time.Time, hasMarks bool) *ledger.CashBook {
	book := &ledger.CashBook{From: s.From, To: s.To, Currency: s.Currency}
	for t, line := range c.Posted(company.PrimaryBook) {
		if line.Account != company.Bank || line.Subsidiary != subsidiary || t.Date.After(s.To) || line.Base == 0 {
			continue
		}
		book.Dated = book.Dated.Add(decimal(line.Base))
		posting := ledger.CashLine{
			Transaction: strconv.Itoa(t.ID), Line: strconv.Itoa(line.ID), Date: t.Date, Type: string(t.Type), Document: t.Number, Memo: line.Memo, Amount: decimal(line.Base),
		}
		if party := c.Entity(line.Entity); party != nil {
			posting.Party = party.Name
		}
		if hasMarks {
			posting.IsCleared, posting.Cleared = !line.Cleared.IsZero(), line.Cleared
		}
		if !t.Date.Before(since) {
			book.Lines = append(book.Lines, posting)
		}
	}
	book.Balance = book.Dated
	slices.SortStableFunc(book.Lines, func(a, b ledger.CashLine) int { return a.Date.Compare(b.Date) })
	return book
}

func readBack(t testing.TB, file []byte) bank.Statement {
	t.Helper()
	rows, err := sheet.Read(file, sheet.Options{})
	if err != nil {
		t.Fatal(err)
	}
	read, err := bank.Of(rows)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// score counts pairs of one bank line and one posting.
type score struct {
	pairs, found, wrong int
	// unmatched has the truth about the lines that the month before carried.
	unmatched map[string][]statement.Line
}

// judge finds a match wrong unless its postings are exactly those that its bank lines stand for.
func (s *score) judge(t *testing.T, name string, made statement.Statement, result *reconcile.Result) {
	keyOf := func(day time.Time, amount udecimal.Decimal, text string) string {
		return fmt.Sprint(day.Unix(), amount, text)
	}
	truth, planted := maps.Clone(s.unmatched), ""
	for _, line := range made.Lines {
		key := keyOf(line.Date, decimal(line.Amount), line.Text)
		if line.IsError {
			planted = key
		} else {
			truth[key] = append(truth[key], line)
			s.pairs += len(line.Books)
		}
	}
	s.unmatched = truth
	for _, match := range result.Matches {
		var want, got []string
		for _, line := range match.Lines[reconcile.Bank] {
			key := keyOf(line.Date, line.Amount, line.Text)
			if len(truth[key]) == 0 || truth[key][0].Books == nil {
				want = append(want, "nothing")
				continue
			}
			for _, p := range truth[key][0].Books {
				want = append(want, p.Number)
			}
			truth[key] = truth[key][1:]
		}
		for _, line := range match.Lines[reconcile.Books] {
			got = append(got, line.Reference)
		}
		pairs := len(want)
		slices.Sort(want)
		slices.Sort(got)
		if slices.Equal(slices.Compact(want), slices.Compact(got)) {
			s.found += pairs
		} else {
			s.wrong++
			t.Errorf("%s: wrong match by %s of %v with %v, where the truth is %v", name, match.Pass, match.Lines[reconcile.Bank], got, want)
		}
	}
	for _, item := range result.Open {
		if lines := truth[keyOf(item.Date, item.Amount, item.Text)]; item.Side == reconcile.Bank && len(lines) > 0 && lines[0].Books != nil {
			t.Logf("%s: missed %s %s %q: %s %s", name, item.Date.Format(time.DateOnly), item.Amount, item.Text, item.Status, item.Note)
		}
	}
	if !slices.ContainsFunc(result.Open, func(item reconcile.Item) bool { return keyOf(item.Date, item.Amount, item.Text) == planted }) {
		t.Errorf("%s: the error %s did not surface", name, planted)
	}
}

// TestSeededMonths reconciles pairs of months in a row, in every format, half of them without NetSuite's marks.
func TestSeededMonths(t *testing.T) {
	var s score
	var c *company.Company
	for run := range *months / 2 {
		seed := *firstSeed + uint64(run)
		random := rand.New(rand.NewPCG(seed, 0))
		if run%2 == 0 {
			c, _ = company.New(company.Names()[run/2%len(company.Names())], seed)
			addEqualAmounts(c, random)
		}
		subsidiary, first := 1+random.IntN(min(len(c.Subsidiaries), 4)), company.Day(2025, time.Month(2+random.IntN(21)), 1)
		var previous *reconcile.Carried
		s.unmatched = map[string][]statement.Line{}
		for month := range 2 {
			made := statement.Generate(c, subsidiary, first.AddDate(0, month, 0), seed)
			name, hasMarks := fmt.Sprintf("seed %d, %s", seed, made.From.Format("2006-01")), run%2 == 0
			result, err := reconcile.Reconcile(reconcile.Input{
				Statement: readBack(t, made.Write(statement.Formats()[(run+month)%3])), Window: reconcile.UsualWindow(), Previous: previous,
				Book: cashBook(c, subsidiary, made, reconcile.Since(made.From, previous), hasMarks),
			})
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Cautions) > 0 || hasMarks && !result.Figures.FromBefore.IsZero() {
				t.Errorf("%s: %v is on no line; %q", name, result.Figures.FromBefore, result.Cautions)
			}
			s.judge(t, name, made, result)
			previous = &result.Carried
		}
	}
	t.Logf("%d months: %d wrong matches; %d of %d true pairs found (%.2f%%)", *months, s.wrong, s.found, s.pairs, 100*float64(s.found)/float64(s.pairs))
	if s.found*100 < s.pairs*98 {
		t.Errorf("found %d of %d true pairs, which is under 98%%", s.found, s.pairs)
	}
}

// BenchmarkReconcile has a third of its lines on ten amounts. Half cite their document, and a few have no partner.
func BenchmarkReconcile(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			random, from := rand.New(rand.NewPCG(1, 1)), company.Day(2026, 11, 1)
			in := reconcile.Input{Book: &ledger.CashBook{From: from, To: from.AddDate(0, 1, -1)}, Window: reconcile.UsualWindow()}
			for i := range count {
				amount := company.Cents(1 + random.IntN(5_000_000))
				if i%3 == 0 {
					amount = 999 + 500*company.Cents(random.IntN(10))
				}
				posting := ledger.CashLine{
					Transaction: strconv.Itoa(i), Date: from.AddDate(0, 0, i*27/count), Document: fmt.Sprintf("PMT-%06d", i), Amount: decimal(amount),
				}
				line := bank.Line{Date: posting.Date.AddDate(0, 0, random.IntN(4)), Amount: posting.Amount, Description: "ACH CREDIT"}
				if i%2 == 0 {
					line.Description += " " + posting.Document
				}
				if i%101 == 0 {
					line.Amount = decimal(amount + 1)
				}
				in.Book.Lines, in.Statement.Lines = append(in.Book.Lines, posting), append(in.Statement.Lines, line)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := reconcile.Reconcile(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
