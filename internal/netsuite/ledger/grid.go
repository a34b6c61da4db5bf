package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// The names of the columns of figures.
const (
	amountColumn  = "amount"
	balanceColumn = "balance"
)

// pair is a figure with the one that it is compared with, both as debit minus credit.
type pair struct{ own, other udecimal.Decimal }

func (p pair) plus(q pair) pair { return pair{p.own.Add(q.own), p.other.Add(q.other)} }

func (p pair) isZero() bool { return p.own.IsZero() && p.other.IsZero() }

// eachPair visits every cell of every part.
func (w *work) eachPair(answer *Answer, visit func(part int, at cell, p pair)) error {
	var others []figures
	for _, prior := range w.priors {
		others = append(others, w.figuresOf(prior, w.wholePrior()))
	}
	if w.budget != nil {
		var err error
		if others, err = w.budgetFigures(answer); err != nil {
			return err
		}
	}
	for i, part := range w.parts {
		for at, own := range w.figuresOf(part, w.scope.Window) {
			visit(i, at, pair{own: own.amount})
		}
	}
	for i, part := range others {
		for at, other := range part {
			visit(i, at, pair{other: other.amount})
		}
	}
	return nil
}

// labelsOf returns a cell's value in each dimension that the scope goes by.
func (w *work) labelsOf(part int, at cell) []label {
	labels := make([]label, len(w.scope.By))
	for i, dimension := range w.scope.By {
		switch dimension {
		case resolve.Month, resolve.Quarter, resolve.Year:
			labels[i] = label{id: w.parts[part].reportedPeriod(), name: w.parts[part].Label, rank: 1 + part}
		case resolve.Account:
			labels[i] = label{id: at.account, name: w.accountName(w.accounts[at.account]), rank: 1 + w.order[at.account]}
		case resolve.AccountType:
			kind := w.accounts[at.account].Type
			labels[i] = label{id: string(kind), name: kind.Title(), rank: 2 + slices.Index(statementOrder(), kind)}
		case resolve.Sub:
			labels[i] = w.subsidiaryLabel(at.subsidiary)
		default:
			labels[i] = w.sums.labels.sets[at.segments][slices.Index(w.segments, dimension)]
		}
	}
	return labels
}

func (l *Ledger) subsidiaryLabel(id string) label {
	at := slices.IndexFunc(l.Subsidiaries, func(s catalog.Subsidiary) bool { return s.ID == id })
	if at < 0 {
		return label{name: blank}
	}
	return label{id: id, name: shortName(l.Subsidiaries[at].Name), rank: 1 + at}
}

// accountName gives an unnumbered account its parents, since its own name may not be the only one.
func (l *Ledger) accountName(account catalog.Account) string {
	if account.Number == "" {
		return cmp.Or(account.FullName, account.Name)
	}
	return account.Label()
}

func keyOf(labels []label) string {
	var key strings.Builder
	for _, l := range labels {
		key.WriteString(l.id + "\x00")
	}
	return key.String()
}

func namesOf(labels []label) []string {
	names := make([]string, len(labels))
	for i, l := range labels {
		names[i] = l.name
	}
	return names
}

// measures are the columns that a pair becomes.
func (w *work) measures() []Column {
	own := Column{Name: amountColumn, Unit: Money}
	if w.scope.atEnd {
		own.Name = balanceColumn
	}
	switch w.scope.Compare {
	case "":
		return []Column{own}
	case Budget:
		return []Column{
			{Name: "actual", Unit: Money}, {Name: "budget", Unit: Money}, {Name: "variance", Unit: Money},
			{Name: "variance_pct", Unit: Percent}, {Name: "effect", Unit: Words},
		}
	}
	other := strings.ReplaceAll(string(w.scope.Compare), "-", "_")
	return []Column{own, {Name: other, Unit: Money}, {Name: "change", Unit: Money}, {Name: "change_pct", Unit: Percent}}
}

// measure fills those columns. More income or less cost is favourable: either way, a credit.
func (w *work) measure(p pair, shown side, isProfit bool) []Cell {
	own, other := shown.of(p.own), shown.of(p.other)
	if w.scope.Compare == "" {
		return []Cell{figureCell(own)}
	}
	cells := []Cell{figureCell(own), figureCell(other), figureCell(own.Sub(other)), percentOf(own.Sub(other), other.Abs())}
	if w.scope.Compare != Budget {
		return cells
	}
	var effect Cell
	if isProfit {
		effect.Text = map[int]string{-1: "favourable", 1: "unfavourable"}[p.own.Cmp(p.other)]
	}
	return append(cells, effect)
}

// measureRatio fills them with a percentage, and its change in points.
func (w *work) measureRatio(part, base pair) []Cell {
	cells := make([]Cell, len(w.measures()))
	cells[0] = percentOf(part.own, base.own)
	if w.scope.Compare != "" {
		cells[1] = percentOf(part.other, base.other)
		if cells[0].IsNumber && cells[1].IsNumber {
			cells[2] = figureCell(cells[0].Number.Sub(cells[1].Number))
		}
	}
	return cells
}
