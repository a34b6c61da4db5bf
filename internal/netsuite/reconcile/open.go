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
func (w *work) listRest(lines [2][]Line, undone apart) {
	first := len(w.Open)
	for side := range lines {
		for _, line := range lines[side] {
			if !w.isPlaced[line.ID] && !line.IsPresumed {
				w.list(Item{Line: line, Side: side, Status: alone(side, line)})
			}
		}
	}
	w.noteEarlier(w.Open[first:], lines[Books])
	w.markRepeats(w.Open[first:], undone)
	order := []Status{Differs, Duplicate, Ambiguous, Likely, NotInBooks, InTransit, Outstanding}
	slices.SortStableFunc(w.Open, func(a, b Item) int {
		return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), a.Date.Compare(b.Date))
	})
}

// noteEarlier points out the bank's lines that may be old documents, clearing at last.
func (w *work) noteEarlier(items []Item, books []Line) {
	earlier := map[string]string{}
	for _, line := range books {
		if line.IsPresumed && !w.isPlaced[line.ID] {
			earlier[line.Amount.String()] = line.ID
		}
	}
	for i, item := range items {
		if id := earlier[item.Amount.String()]; id != "" && item.Side == Bank {
			items[i].Note = "same amount as the earlier " + id
		}
	}
}

// markRepeats finds the items that repeat a matched line. One of the bank's is then no item to book, unless it is a fee.
func (w *work) markRepeats(items []Item, undone apart) {
	type movement struct {
		side, day    int
		amount, with string
	}
	movementOf := func(side int, line Line) movement {
		return movement{side: side, day: dayNumber(line.Date), amount: line.Amount.String(), with: cmp.Or(line.Party, line.Text)}
	}
	repeats := map[movement][]*Item{}
	for i, item := range items {
		key := movementOf(item.Side, item.Line)
		repeats[key] = append(repeats[key], &items[i])
	}
	for _, match := range w.Matches {
		for side := range match.Lines {
			for _, line := range match.Lines[side] {
				key := movementOf(side, line)
				for _, item := range repeats[key] {
					item.Note = "repeats " + line.ID
					with := [2][]Line{{item.Line}, match.Lines[Books]}
					if side == Bank && line.Text != "" && line.Reference == item.Reference && !isCharge(line.Text) && !undone.refuses(with) {
						item.Status, item.with = Duplicate, with
					}
				}
				delete(repeats, key)
			}
		}
	}
}
