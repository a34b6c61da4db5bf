package reconcile

import (
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/table"
)

// Figures are the statement that is signed. BankBalance and the five after it add up to BookBalance less Unexplained.
type Figures struct {
	// BankBalance is nil for a statement without balances, and then so are Unexplained and FromBefore.
	BankBalance *udecimal.Decimal `json:"bank_balance"`
	InTransit   udecimal.Decimal  `json:"deposits_in_transit"`
	Outstanding udecimal.Decimal  `json:"outstanding_payments"`
	// NotInBooks takes out what only the bank has, so a fee is positive.
	NotInBooks udecimal.Decimal `json:"not_in_books"`
	// Unpaired is the books' ambiguous and likely lines, less the bank's.
	Unpaired udecimal.Decimal `json:"not_yet_paired"`
	// OtherPeriods is what is posted up to the period but dated after it, less the reverse.
	OtherPeriods udecimal.Decimal  `json:"dated_in_other_periods"`
	BookBalance  udecimal.Decimal  `json:"book_balance"`
	Unexplained  *udecimal.Decimal `json:"unexplained"`
	// FromBefore is the part of Unexplained that no listed line accounts for.
	FromBefore *udecimal.Decimal `json:"unexplained_by_any_line"`
}

// Verdict is what a reconciliation comes to.
type Verdict string

// Reconciled means that the balances were compared, and that every difference is an item of timing or one to book.
const (
	Reconciled    Verdict = "reconciled"
	NotReconciled Verdict = "not reconciled"
	NotProved     Verdict = "not proved"
)

// Verdict is [NotProved] if nothing is wrong, but the statement has no balance or there is a caution.
func (r *Result) Verdict() Verdict {
	switch {
	case r.Undecided() > 0, r.Figures.Unexplained != nil && !r.Figures.Unexplained.IsZero():
		return NotReconciled
	case r.Figures.Unexplained == nil || len(r.Cautions) > 0 || slices.ContainsFunc(r.Book.Proofs, func(p ledger.Proof) bool { return p.Verdict == ledger.Differs }):
		return NotProved
	}
	return Reconciled
}

// Count returns how many unmatched lines have one of some statuses.
func (r *Result) Count(statuses ...Status) (count int) {
	for _, item := range r.Open {
		if slices.Contains(statuses, item.Status) {
			count++
		}
	}
	return count
}

// Undecided returns how many lines need a person.
func (r *Result) Undecided() int { return r.Count(Differs, Duplicate, Ambiguous, Likely) }

// net is what the books have more than the bank, in the unmatched lines of some statuses.
func (r *Result) net(statuses ...Status) (sum udecimal.Decimal) {
	for _, item := range r.Open {
		switch {
		case !slices.Contains(statuses, item.Status):
		case item.Side == Bank:
			sum = sum.Sub(item.Amount)
		default:
			sum = sum.Add(item.Amount)
		}
	}
	return sum
}

func (w *work) addUp() {
	book := w.Input.Book
	f := Figures{
		BankBalance: w.closing, InTransit: w.net(InTransit), Outstanding: w.net(Outstanding), NotInBooks: w.net(NotInBooks),
		Unpaired: w.net(Ambiguous, Likely), OtherPeriods: book.Balance.Sub(book.Dated), BookBalance: book.Balance,
	}
	w.doubtSigns()
	if w.closing == nil {
		w.Figures = f
		w.cautionf("The statement has no balances, so nothing proves that it is whole or that the bank and the books agree. Give its closing balance as closing.")
		return
	}
	f.Unexplained = new(book.Dated.Sub(*w.closing).Sub(f.InTransit).Sub(f.Outstanding).Sub(f.NotInBooks).Sub(f.Unpaired))
	f.FromBefore = new(f.Unexplained.Sub(w.net(Differs, Duplicate)))
	w.Figures = f
	if !f.FromBefore.IsZero() {
		w.explainOpening(*f.FromBefore)
	}
}

// explainOpening says where to look for a difference that the period's lines did not make.
func (w *work) explainOpening(difference udecimal.Decimal) {
	var alike []Line
	hasPresumed := false
	for _, line := range w.lines[Books] {
		isPresumed := line.IsPresumed && !w.isPlaced[line.ID]
		hasPresumed = hasPresumed || isPresumed
		if isPresumed && line.Amount.Equal(difference) {
			alike = append(alike, line)
		}
	}
	const start = "No line of this period accounts for %s of the difference. "
	switch amount := ledger.AmountText(difference); {
	case alike != nil:
		w.notef(start+"The earlier line %s has that amount; if it has not cleared, name it as outstanding.", amount, table.List(idsOf(alike), listed))
	case hasPresumed:
		w.notef(start+"Name as outstanding the earlier documents that have not cleared, or reconcile the period before.", amount)
	default:
		w.notef(start+"It was there before, or an earlier period of the books has changed.", amount)
	}
}

// doubtSigns notices a statement that would match with its signs turned.
func (w *work) doubtSigns() {
	if w.Count(NotInBooks) <= len(w.Matches) {
		return
	}
	inBooks, turned := map[string]bool{}, 0
	for _, line := range w.lines[Books] {
		inBooks[line.Amount.Neg().String()] = true
	}
	for _, item := range w.Open {
		if item.Side == Bank && inBooks[item.Amount.String()] {
			turned++
		}
	}
	if turned > len(w.Matches) {
		w.cautionf("The books have %s of the statement with the other sign. If it shows money out as positive, add opposite.", table.Count(turned, "line"))
	}
}
