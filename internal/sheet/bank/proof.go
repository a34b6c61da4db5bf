package bank

import (
	"slices"
	"strconv"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// ends are a statement's first and last balance, with the sign of its amounts. Either may be nil.
type ends struct{ opening, closing *udecimal.Decimal }

func endsOf(opening, closing udecimal.Decimal, falls bool) ends {
	if falls {
		opening, closing = opening.Neg(), closing.Neg()
	}
	return ends{opening: &opening, closing: &closing}
}

// proveRunning checks every row against a running balance. It reports whether one balance held throughout.
func (r *reading) proveRunning(run running, amounts []udecimal.Decimal) (e ends, holds bool) {
	w := run.follow(amounts)
	if w.failed > 0 && run.per == nil {
		if byDay, ok := run.followByDay(r.date, amounts); ok {
			w, run.backwards, run.falls = byDay, r.newestFirst, false
		}
	}
	if w.held+w.failed == 0 && run.per != nil || !slices.ContainsFunc(r.t.All(), func(row int) bool { return !run.balance.IsBlank(row) }) {
		return ends{}, false
	}
	e = endsOf(w.opening, w.closing, run.falls)
	// A balance from before each row's amount reads as one that runs against the dates.
	if run.falls && run.backwards != r.newestFirst && r.hasOrder {
		e = endsOf(w.closing, w.opening, false)
	}
	name := quote(run.balance.Name)
	switch {
	case w.failed > 0:
		r.doubtf("The statement does not prove itself: %s is %s in row %d, where the amounts lead to %s. A row may be missing, repeated or not booked.",
			name, run.balance.Text(w.row), r.rowNumber(w.row), table.FormatNumber(w.want))
	case w.held == 0:
	case w.unproved > 0:
		r.doubtf("The running balance %s moves by the amounts, but leaves out %s with no balance, which may not be booked; a total counts all rows.",
			name, table.Count(w.unproved, "row"))
	case run.per != nil:
		r.notef("The statement proves itself: for each %s, the running balance %s moves by the amounts.", quote(run.per.Name), name)
	default:
		r.notef("The statement proves itself: the running balance %s moves by the amounts, from %s to %s.",
			name, table.FormatNumber(*e.opening), table.FormatNumber(*e.closing))
	}
	if run.per != nil {
		return ends{}, false
	}
	return e, w.failed == 0 && w.held > 0
}

// signed gives a stated balance the sign that its row gives it.
func (b Balance) signed(m movement) Balance {
	// A column of money out that has its own minus signs gives none to a balance.
	isUnderOut := m.less != nil && b.Column == m.less.Name && !m.lessIsNegative
	isOut := isUnderOut || m.sign != nil && b.Column == m.amount.Name && m.isOut(b.Cells[m.sign.Name])
	if isOut {
		b.Value = b.Value.Abs().Neg()
	}
	return b
}

// proveStated checks the rows against the balances that the file states. known is what a running balance gave.
func (r *reading) proveStated(m movement, amounts []udecimal.Decimal, known ends) ends {
	var stated []Balance
	for _, b := range r.Balances {
		stated = append(stated, b.signed(m))
	}
	// sums leave out what has no date yet, as a balance mostly does.
	sums := make([]udecimal.Decimal, len(amounts)+1)
	var moved udecimal.Decimal
	for row, amount := range amounts {
		moved = moved.Add(amount)
		sums[row+1] = sums[row]
		if r.IsExact || r.date == nil || !r.date.IsBlank(row) || r.date.Meaning.Doubt == "" {
			sums[row+1] = sums[row].Add(amount)
		}
	}
	opening, closing, isOneStatement := onlyEnds(stated)
	spansAll := len(stated) < 2 || len(stated) == 2 && stated[1].After-stated[0].After == len(amounts)
	if !isOneStatement || r.IsExact && !spansAll || opening == nil && closing == nil {
		return r.proveParts(stated, sums, known)
	}
	if opening != nil && closing != nil {
		fits := func(moved udecimal.Decimal) bool { return opening.Value.Add(moved).Equal(closing.Value) }
		if booked := sums[len(amounts)]; !fits(moved) && fits(booked) {
			moved = booked
		}
		// Balances with only some rows between them are those of one section.
		if between := max(opening.After-closing.After, closing.After-opening.After); !fits(moved) && between > 0 && between < len(amounts) {
			return r.proveParts(stated, sums, known)
		}
		falls := !r.IsExact && !opening.Value.Add(moved).Equal(closing.Value) && opening.Value.Sub(moved).Equal(closing.Value)
		e := endsOf(opening.Value, closing.Value, falls)
		if r.check(*e.opening, moved, *e.closing, closing.Place) && known.opening == nil {
			r.notef("The statement proves itself: opening %s plus movements %s is closing %s.",
				table.FormatNumber(*e.opening), table.FormatNumber(moved), table.FormatNumber(*e.closing))
		}
		return e
	}
	e := r.proveParts(stated, sums, known)
	switch {
	case opening != nil && known.opening != nil && !opening.Value.Abs().Equal(known.opening.Abs()):
		r.doubtf("The statement does not prove itself: the opening balance in %s is %s, but the oldest row starts from %s. A row may be missing.",
			opening.Place, table.FormatNumber(opening.Value), table.FormatNumber(*known.opening))
		e.opening = &opening.Value
	case closing != nil && known.closing != nil && !closing.Value.Abs().Equal(known.closing.Abs()):
		r.check(*known.opening, moved, closing.Value, closing.Place)
		e.closing = &closing.Value
	case opening != nil && e.opening == nil:
		e.opening = &opening.Value
	case closing != nil && e.closing == nil:
		e.closing = &closing.Value
	}
	return e
}

// onlyEnds returns the opening and the closing balance, which a file may state twice.
func onlyEnds(stated []Balance) (opening, closing *Balance, ok bool) {
	found := map[BalanceKind]*Balance{}
	for _, b := range stated {
		if earlier := found[b.Kind]; b.Kind != Interim && earlier != nil && !earlier.Value.Equal(b.Value) {
			return nil, nil, false
		}
		found[b.Kind] = &b
	}
	return found[Opening], found[Closing], true
}

// proveParts checks the rows between each balance and the next, in a file of several days or statements.
func (r *reading) proveParts(stated []Balance, sums []udecimal.Decimal, known ends) ends {
	if len(stated) < 2 {
		return known
	}
	backwards := !r.IsExact && (stated[0].Kind == Closing || stated[0].Kind == Interim && r.newestFirst)
	if backwards {
		slices.Reverse(stated)
	}
	covered, isOneAccount, holds := 0, true, true
	for i, to := range stated[1:] {
		from := stated[i]
		first, last := min(from.After, to.After), max(from.After, to.After)
		if to.Kind == Opening || from.Kind == Closing || first == last && !r.IsExact {
			isOneAccount = isOneAccount && from.Value.Equal(to.Value)
			continue
		}
		holds = holds && r.check(from.Value, sums[last].Sub(sums[first]), to.Value, to.Place)
		covered += last - first
	}
	rows := len(sums) - 1
	switch {
	case !holds || covered == 0:
	case covered == rows:
		r.notef("The statement proves itself: the movements lead from each stated balance to the next.")
	default:
		r.notef("The stated balances prove %d of the %s.", covered, table.Count(rows, "row"))
	}
	if !isOneAccount || covered < rows {
		return known
	}
	return endsOf(stated[0].Value, stated[len(stated)-1].Value, false)
}

func (r *reading) check(opening, moved, closing udecimal.Decimal, place string) bool {
	want := opening.Add(moved)
	if !want.Equal(closing) {
		r.doubtf("The statement does not prove itself: opening %s plus movements %s is %s, but the balance in %s is %s. A row may be missing, repeated or not booked.",
			table.FormatNumber(opening), table.FormatNumber(moved), table.FormatNumber(want), place, table.FormatNumber(closing))
	}
	return want.Equal(closing)
}

func (r *reading) rowList(rows []int) string {
	const listed = 10
	numbers := make([]string, len(rows))
	for i, row := range rows {
		numbers[i] = strconv.Itoa(r.rowNumber(row))
	}
	return table.List(numbers, listed)
}
