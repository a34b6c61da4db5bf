package reconcile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reconcile"
	"nsx/internal/sheet/bank"
)

// period is a month of an account that began empty. A line is "MM-DD amount words", and in the books the first word is its number.
func period(month time.Month, closing string, previous *reconcile.Carried, atBank, inBooks []string) reconcile.Input {
	read := func(line string) (time.Time, udecimal.Decimal, string) {
		cells := strings.SplitN(line, " ", 3)
		day, _ := time.Parse(time.DateOnly, "2026-"+cells[0])
		return day, udecimal.MustParse(cells[1]), cells[2]
	}
	from := time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC)
	in := reconcile.Input{Book: &ledger.CashBook{From: from, To: from.AddDate(0, 1, -1)}, Window: reconcile.UsualWindow(), Previous: previous}
	in.Statement.Closing = new(udecimal.MustParse(closing))
	for _, line := range atBank {
		day, amount, text := read(line)
		in.Statement.Lines = append(in.Statement.Lines, bank.Line{Date: day, Amount: amount, Description: text})
	}
	for _, line := range slices.Sorted(slices.Values(inBooks)) {
		day, amount, text := read(line)
		number, memo, _ := strings.Cut(text, " ")
		in.Book.Balance = in.Book.Balance.Add(amount)
		if !day.Before(reconcile.Since(from, previous)) {
			in.Book.Lines = append(in.Book.Lines, ledger.CashLine{Transaction: number, Date: day, Amount: amount, Document: number, Memo: memo})
		}
	}
	in.Book.Dated = in.Book.Balance
	return in
}

func expect(t *testing.T, in reconcile.Input, want string) *reconcile.Result {
	t.Helper()
	result, err := reconcile.Reconcile(in)
	if err != nil {
		t.Fatal(err)
	}
	parts := []string{fmt.Sprint(result.Verdict(), ", ", result.Figures.Unexplained)}
	for _, item := range result.Open {
		parts = append(parts, fmt.Sprint(item.Status, " ", item.Amount))
	}
	if got := strings.Join(parts, "; "); got != want {
		t.Fatalf("got %s, want %s; %q", got, want, result.Cautions)
	}
	return result
}

func choose(t *testing.T, in reconcile.Input, result *reconcile.Result, kind reconcile.ChoiceKind, names ...string) reconcile.Input {
	t.Helper()
	var err error
	if in.Choices, err = result.Choose(in.Choices, kind, names); err != nil {
		t.Fatal(err)
	}
	return in
}

func TestAFeeIsCarriedUntilItIsBooked(t *testing.T) {
	march := expect(t, period(3, "-35", nil, []string{"03-15 -35 FEE"}, nil), "reconciled, 0; not in books -35")
	for _, journal := range []string{"03-31 -35 J-100 Bank fee", "04-02 -35 J-100 Bank fee"} {
		april := expect(t, period(4, "-70", &march.Carried, []string{"04-15 -35 FEE"}, []string{journal}), "reconciled, 0; not in books -35")
		if day := april.Open[0].Date; day.Month() != time.April {
			t.Errorf("after %s, the fee of %s is left", journal, day)
		}
	}
}

func TestAChequeIsCarriedForMonths(t *testing.T) {
	books := []string{"03-02 -500 1042", "03-02 -500 1043"}
	march := expect(t, period(3, "0", nil, nil, books), "reconciled, 0; outstanding -500; outstanding -500")
	april := expect(t, period(4, "0", &march.Carried, nil, books), "reconciled, 0; outstanding -500; outstanding -500")
	may := expect(t, period(5, "-500", &april.Carried, []string{"05-20 -500 CHECK 1043"}, books), "reconciled, 0; outstanding -500")
	if left := may.Open[0].Reference; left != "1042" {
		t.Errorf("cheque %s is left", left)
	}
}

func TestAConfirmedDifferenceClearsWhenTheBooksAreCorrected(t *testing.T) {
	in := period(3, "152", nil, []string{"03-10 152 PMT-100"}, []string{"03-09 125 PMT-100"})
	result := expect(t, in, "not reconciled, -27; differs 125; differs 152")
	march := expect(t, choose(t, in, result, reconcile.Confirm, "PMT-100"), "reconciled, 0; not in books 27")
	expect(t, period(4, "152", &march.Carried, nil, []string{"03-09 152 PMT-100"}), "reconciled, 0")
}

func TestAnUndoneMatchStaysApartNextMonth(t *testing.T) {
	books := []string{"03-30 80 PMT-100"}
	in := period(3, "80", nil, []string{"03-31 80 CREDIT"}, books)
	const apart = "reconciled, 0; not in books 80; in transit 80"
	march := expect(t, choose(t, in, expect(t, in, "reconciled, 0"), reconcile.Undo, "PMT-100"), apart)
	expect(t, period(4, "80", &march.Carried, nil, books), apart)
}

func TestTheFirstMonthDoesNotGuessAtEarlierLines(t *testing.T) {
	// February's subscription cleared long ago, and March's is not booked. The cheque has not cleared.
	in := period(3, "-199.98", nil, []string{"03-15 -99.99 SOFTWARE"}, []string{"02-15 -99.99 BP-100 Software", "02-20 -500 1042"})
	result := expect(t, in, "not reconciled, -500; not in books -99.99")
	expect(t, choose(t, in, result, reconcile.StillOutstanding, "1042"), "reconciled, 0; not in books -99.99; outstanding -500")
}
