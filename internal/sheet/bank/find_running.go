package bank

import (
	"slices"

	"nsx/internal/table"
)

// sampleRows is how many rows are searched for a running balance. All are then checked.
const sampleRows = 120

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
	// A column that looked like codes holds amounts after all if a balance moves by it.
	figures := slices.Clone(r.figures)
	for _, c := range r.numbers {
		if isCode(c) && !slices.Contains(figures, c) {
			figures = append(figures, c)
		}
	}
	for _, amount := range figures {
		if amount.Kind == table.Blank {
			continue
		}
		movements = append(movements, movement{amount: amount})
	}
	for _, amount := range figures {
		for _, other := range figures {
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
		run, w, isBalance := r.asRunning(c, movements)
		if !isBalance {
			continue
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

// asRunning reports whether a column is a balance, by how it moves or else by its name. The likeliest movement comes first.
func (r *reading) asRunning(c *table.Column, movements []movement) (running, walk, bool) {
	likeliest := movements[0]
	run, w := r.bestRun(c, movements)
	if run.balance == nil {
		return run, w, false
	}
	isNamed := isBalanceName(c.Name) && !isOwedPart(c, likeliest.amount)
	// One step can fit by chance in round figures, and a count can step by one.
	isShown := w.isConvincing() && (!c.IsWhole() || w.held > 1 && !isConstant(run.movement.amount))
	if !isShown && !likeliest.uses(c) {
		byDay, holds := running{balance: c}.followByDay(r.date, likeliest.values(r.t.Len()))
		if holds && byDay.held > 1 || isNamed && w.held == 0 {
			run, w, isShown = running{balance: c, movement: likeliest, backwards: r.newestFirst}, byDay, holds
		}
	}
	if !isShown && !isNamed {
		return run, w, false
	}
	if !isShown && !likeliest.uses(c) {
		run, w = r.bestRun(c, movements[:1])
	}
	return run, w, true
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
