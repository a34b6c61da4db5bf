package reconcile

import (
	"cmp"
	"slices"

	"nsx/internal/analysis/matching"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/table"
)

// alone is the status of a line that has no partner.
func alone(side int, line Line) Status {
	switch {
	case side == Bank:
		return NotInBooks
	case line.Amount.IsPos():
		return InTransit
	}
	return Outstanding
}

func (w *work) list(item Item) {
	w.isPlaced[item.ID] = true
	w.Open = append(w.Open, item)
}

func (w *work) listLead(kind matching.LeadKind, lines [2][]Line) {
	for side := range lines {
		note := noteOn(kind, side, lines)
		for _, line := range lines[side] {
			item := Item{Line: line, Side: side, Status: Status(kind), Note: note, with: lines}
			if kind == matching.Unlike {
				item.Status = alone(side, line)
			}
			// An earlier line counts only once the bank has surely shown it.
			item.IsPresumed = line.IsPresumed && kind != matching.Differs
			if !w.isPlaced[line.ID] && !item.IsPresumed {
				w.list(item)
			}
		}
	}
}

func noteOn(kind matching.LeadKind, side int, lines [2][]Line) string {
	others := table.List(idsOf(lines[1-side]), listed)
	switch {
	case others == "":
		return "may be in a batch"
	case kind == matching.Differs:
		return "with " + others + "; the bank differs by " + ledger.AmountText(total(lines[Bank]).Sub(total(lines[Books])))
	case kind == matching.Duplicate:
		return others + " is matched already"
	case kind == matching.Unlike:
		return "same amount as " + others + ", but another name or number"
	}
	return "with " + others
}

// listRest lists the lines that nothing else has placed, and puts the list in order.
func (w *work) listRest(lines [2][]Line) {
	type movement struct {
		amount, with string
		day          int
	}
	movementOf := func(line Line) movement {
		return movement{amount: line.Amount.String(), with: cmp.Or(line.Party, line.Text), day: dayNumber(line.Date)}
	}
	first := len(w.Open)
	for side := range lines {
		for _, line := range lines[side] {
			if !w.isPlaced[line.ID] && !line.IsPresumed {
				w.list(Item{Line: line, Side: side, Status: alone(side, line)})
			}
		}
	}
	twins, earlier := map[movement]*Item{}, map[string]*Item{}
	for at := first; at < len(w.Open); at++ {
		item := &w.Open[at]
		if twins[movementOf(item.Line)] = item; item.Side == Bank {
			earlier[item.Amount.String()] = item
		}
	}
	for _, match := range w.Matches {
		for side := range match.Lines {
			for _, line := range match.Lines[side] {
				if twin := twins[movementOf(line)]; twin != nil && twin.Side == side {
					twin.Note = "a duplicate of " + line.ID + "?"
				}
			}
		}
	}
	for _, line := range lines[Books] {
		if item := earlier[line.Amount.String()]; item != nil && line.IsPresumed && !w.isPlaced[line.ID] {
			item.Note = "same amount as the earlier " + line.ID
		}
	}
	order := []Status{Differs, Duplicate, Ambiguous, Likely, NotInBooks, InTransit, Outstanding}
	slices.SortStableFunc(w.Open, func(a, b Item) int {
		return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), a.Date.Compare(b.Date))
	})
}
