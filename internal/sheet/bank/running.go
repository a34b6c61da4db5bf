package bank

import (
	"maps"
	"slices"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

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
	// unproved counts the amounts that no balance took in.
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
		case !want.Equal(stated) && a.waiting > 0 && a.balance.Add(amount).Equal(stated):
			w.held++
			w.unproved += a.waiting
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
