package ledger

import "slices"

const movementColumn = "movement"

// rollForward adds each part's opening balance and movement to its rows.
func (w *work) rollForward(rowOf func(part int, at cell) *listRow) {
	before := w.before(w.scope.Window)
	for i, part := range w.parts {
		if before.ByDate || len(before.Periods) > 0 {
			for at, opening := range w.figuresOf(before, before) {
				rowOf(i, at).add(&listRow{opening: opening.amount})
			}
		}
		for at, moved := range w.selectedOf(w.shown.movement(part, part.reportedPeriod())) {
			rowOf(i, at).add(&listRow{moved: moved.amount})
		}
		before = part
	}
}

// rollForwardColumns names the columns, and returns what fills them.
func (w *work) rollForwardColumns(answer *Answer, rows []*listRow) func(*listRow) []Cell {
	answer.Columns = []Column{{Name: "opening", Unit: Money}, {Name: movementColumn, Unit: Money}, {Name: "closing", Unit: Money}}
	hasOther := slices.ContainsFunc(rows, func(r *listRow) bool { return !r.unexplained().IsZero() })
	if hasOther {
		other := Column{Name: "translation", Unit: Money}
		if w.hasAll || slices.ContainsFunc(w.selected, isProfitOrLoss) {
			other.Name = "other"
			answer.Notes = append(answer.Notes, "The column other is the move of profit to retained earnings at a year's end, and any translation.")
		}
		answer.Columns = slices.Insert(answer.Columns, 2, other)
	}
	return func(r *listRow) []Cell {
		cells := []Cell{figureCell(r.side.of(r.opening)), figureCell(r.side.of(r.moved))}
		if hasOther {
			cells = append(cells, figureCell(r.side.of(r.unexplained())))
		}
		return append(cells, figureCell(r.side.of(r.own)))
	}
}
