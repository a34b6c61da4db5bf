package bank

import (
	"maps"
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// sampleRows is how many rows are searched for a running balance. All are then checked.
const sampleRows = 120

// running is a column that moves by the amounts.
type running struct {
	balance  *table.Column
	movement movement
	// backwards is set if it runs up the file, and falls if money in lowers it, as on a card.
	backwards, falls bool
	// per parts the rows into accounts or currencies that each have a balance. It may be nil.
	per *table.Column
}

// walk is what came of following a running balance.
type walk struct {
	// held counts the steps in which the balance moved by the amounts, and failed those in which it did not.
	held, failed int
	// The first failure is at row, where the amounts lead to want.
	row  int
	want udecimal.Decimal
	// opening and closing mean something only without per.
	opening, closing udecimal.Decimal
	// unproved counts the amounts after the last balance.
	unproved int
}

func (w walk) isConvincing() bool { return w.held > w.failed }

func (w walk) beats(other walk) bool { return w.held-w.failed > other.held-other.failed }

func (run running) follow(amounts []udecimal.Decimal) (w walk) {
	type account struct {
		balance, moved udecimal.Decimal
		hasBalance     bool
		waiting        int
	}
	accounts := map[string]*account{}
	for i := range amounts {
		row, key := i, ""
		if run.backwards {
			row = len(amounts) - 1 - i
		}
		if run.per != nil {
			key = run.per.Text(row)
		}
		if accounts[key] == nil {
			accounts[key] = &account{}
		}
		a, amount := accounts[key], amounts[row]
		if run.falls {
			amount = amount.Neg()
		}
		a.moved = a.moved.Add(amount)
		stated, isStated := run.balance.Number(row)
		if !isStated {
			a.waiting += amount.Abs().Sign()
			continue
		}
		switch want := a.balance.Add(a.moved); {
		case !a.hasBalance:
			w.opening = stated.Sub(a.moved)
		case !want.Equal(stated):
			if w.failed == 0 {
				w.row, w.want = row, want
			}
			w.failed++
		case !a.moved.IsZero():
			w.held++
		}
		*a = account{balance: stated, hasBalance: true}
		w.closing = stated
	}
	for _, a := range accounts {
		w.unproved += a.waiting
	}
	return w
}

// followByDay allows the rows of one day any order, and one balance for them all.
// It reports whether each day's amounts lead to a balance of that day.
func (run running) followByDay(date *table.Column, amounts []udecimal.Decimal) (w walk, holds bool) {
	days := map[string][]int{}
	for row := range amounts {
		if date.IsBlank(row) || date.IsRefused(row) {
			return w, false
		}
		day := date.Text(row)[:len(time.DateOnly)]
		days[day] = append(days[day], row)
	}
	// Each balance of the first day may be its last, and so gives a possible opening.
	var openings []udecimal.Decimal
	var moved udecimal.Decimal
	for i, day := range slices.Sorted(maps.Keys(days)) {
		for _, row := range days[day] {
			moved = moved.Add(amounts[row])
		}
		possible := map[string]udecimal.Decimal{}
		for _, row := range days[day] {
			if stated, ok := run.balance.Number(row); ok {
				possible[stated.Sub(moved).String()] = stated.Sub(moved)
			}
		}
		if i == 0 {
			openings = slices.SortedFunc(maps.Values(possible), udecimal.Decimal.Cmp)
		}
		openings = slices.DeleteFunc(openings, func(opening udecimal.Decimal) bool {
			_, fits := possible[opening.String()]
			return !fits
		})
	}
	if len(days) < 2 || len(openings) != 1 || !slices.ContainsFunc(amounts, func(a udecimal.Decimal) bool { return !a.IsZero() }) {
		return w, false
	}
	return walk{held: len(days) - 1, opening: openings[0], closing: openings[0].Add(moved)}, true
}

// bestRun returns the way in which a column best follows one of the movements.
// Of equals, the earlier movement wins, and then the order of the dates.
func (r *reading) bestRun(balance *table.Column, movements []movement) (best running, bestWalk walk) {
	rows := min(r.t.Len(), sampleRows)
	for _, per := range r.partings() {
		for _, m := range movements {
			if m.uses(balance) {
				continue
			}
			amounts := m.values(rows)
			for _, backwards := range []bool{r.newestFirst, !r.newestFirst} {
				for _, falls := range []bool{false, true} {
					run := running{balance: balance, movement: m, backwards: backwards, falls: falls, per: per}
					w := run.follow(amounts)
					if best.balance == nil || w.held > 0 && (bestWalk.held == 0 || w.beats(bestWalk)) && (per == nil || w.failed == 0 || w.held > bestWalk.held) {
						best, bestWalk = run, w
					}
				}
			}
		}
		if bestWalk.held > 0 && bestWalk.failed == 0 {
			break
		}
	}
	return best, bestWalk
}

// partings are nil, and then the columns that could tell one account or currency from another.
func (r *reading) partings() []*table.Column {
	const most = 4
	const accountWords vocabulary = "account* *konto* *rekening iban compte cuenta conta conto product card section"
	partings := []*table.Column{nil}
	for _, c := range r.t.Columns {
		if len(partings) <= most && c.Kind != table.Blank && (accountWords.isIn(c.Name) || r.isCurrency[c]) {
			partings = append(partings, c)
		}
	}
	return partings
}

// possibleMovements lists every way in which the figures could give a signed amount.
func (r *reading) possibleMovements() (movements []movement) {
	signs := r.signColumns()
	for _, amount := range r.figures {
		if amount.Kind == table.Blank {
			continue
		}
		movements = append(movements, movement{amount: amount})
	}
	for _, amount := range r.figures {
		for _, other := range r.figures {
			switch {
			case other == amount || other.Kind == table.Blank || amount.Kind == table.Blank:
			case takeTurns(amount, other):
				movements = append(movements, difference(amount, other))
			case feeWords.isIn(other.Name):
				movements = append(movements, movement{amount: amount, less: other, lessIsNegative: isMostlyNegative(other)})
			}
		}
		if !isUnsigned(amount) {
			continue
		}
		const mostTried = 3
		tried := 0
		for _, sign := range signs {
			if values := valuesOf(sign, amount, 2); len(values) == 2 && tried < mostTried {
				movements = append(movements, movement{amount: amount, sign: sign, outValues: values[:1]}, movement{amount: amount, sign: sign, outValues: values[1:]})
				tried++
			}
		}
	}
	return movements
}

// findRunning marks every running balance as having no total, and returns the one that best proves the rows.
// A movement that names or flags have settled is the only one tried.
func (r *reading) findRunning(likeliest movement, isSettled bool) (found running) {
	movements := []movement{likeliest}
	if !isSettled {
		movements = append(movements, r.possibleMovements()...)
	}
	var foundWalk walk
	for _, c := range r.numbers {
		if c.Kind == table.Blank || isSettled && likeliest.uses(c) {
			continue
		}
		run, w := r.bestRun(c, movements)
		if run.balance == nil {
			continue
		}
		isNamed := isBalanceName(c.Name) && !isOwedPart(c, likeliest.amount)
		// One step can fit by chance in round figures, and a count can step by one.
		isShown := w.isConvincing() && (w.held > 1 || !c.IsWhole()) && !(c.IsWhole() && isConstant(run.movement.amount))
		if !isShown && !likeliest.uses(c) {
			byDay, holds := running{balance: c}.followByDay(r.date, likeliest.values(r.t.Len()))
			if holds && byDay.held > 1 || isNamed && w.held == 0 {
				run, w, isShown = running{balance: c, movement: likeliest, backwards: r.newestFirst}, byDay, holds
			}
		}
		if !isShown && !isNamed {
			continue
		}
		if !isShown && !likeliest.uses(c) {
			run, w = r.bestRun(c, movements[:1])
		}
		r.balances = append(r.balances, c)
		if found.balance == nil || w.beats(foundWalk) || !foundWalk.beats(w) && found.backwards != r.newestFirst {
			found, foundWalk = run, w
		}
	}
	// Where a balance follows either reading of unknown words, it rises with money in.
	if found.falls && !isSettled && found.backwards == r.newestFirst && (found.movement.sign != nil || found.movement.less != nil) {
		for _, m := range movements {
			rising := running{balance: found.balance, movement: m, backwards: found.backwards, per: found.per}
			if !m.uses(found.balance) && !foundWalk.beats(rising.follow(m.values(min(r.t.Len(), sampleRows)))) {
				return rising
			}
		}
	}
	return found
}

// isOwedPart reports whether a balance is what remains of each row's own amount, as in a list of invoices.
func isOwedPart(balance, amount *table.Column) bool {
	for row := range balance.Len() {
		owed, _ := balance.Number(row)
		whole, _ := amount.Number(row)
		if owed.Abs().GreaterThan(whole.Abs()) || owed.Sign()*whole.Sign() < 0 {
			return false
		}
	}
	return true
}

func isConstant(c *table.Column) bool {
	for row := range c.Len() {
		if c.Text(row) != c.Text(0) {
			return false
		}
	}
	return true
}
