package reports

import (
	"cmp"
	"fmt"
	"slices"
)

// maxDepth is far past any chart of accounts, and keeps paths from growing without end.
const maxDepth = 40

// statementLabel marks the sections of a financial statement, nested ones too.
const statementLabel = "Financial Row"

// accountLabel marks the rows of a list of accounts, such as a trial balance.
const accountLabel = "Account"

type tree struct {
	rows    []wireRow
	columns []*column
	// adding are the columns whose details add up to their subtotals.
	adding []*column
	// account is the column of each detail's account, or nil.
	account *column
	// hasLines is set for a detail report, whose details are transactions.
	hasLines bool
	nodes    []*node
	open     []*node
	// top is above every row.
	top *node
}

// grow places each row. The payload has no depths: a row names only the level
// of its parent, so where that is ambiguous, the sums decide.
func grow(rows []wireRow, columns []*column) (*tree, error) {
	t := &tree{rows: rows, columns: columns, account: accountColumn(columns), hasLines: slices.ContainsFunc(columns, (*column).describesLines)}
	for _, c := range columns {
		if c.isAdditive() && c.inSummaries {
			t.adding = append(t.adding, c)
		}
	}
	t.top = t.newNode(-1, Total)
	hasRoot := len(rows) > 0 && !rows[0].IsDetail && rows[0].name() == "" && rows[0].Parent == ""
	for i := 0; i < len(rows); {
		end := i + 1
		for end < len(rows) && rows[end].IsDetail {
			end++
		}
		if i == 0 && hasRoot {
			t.addDetails(1, end)
		} else {
			t.place(i, end)
		}
		i = end
		if len(t.open) > maxDepth {
			return nil, fmt.Errorf("%w: its rows nest more than %d deep", ErrNotReport, maxDepth)
		}
	}
	t.closeFrom(0)
	// On a statement, the root's amount means nothing.
	if hasRoot && rows[0].Label != statementLabel && len(t.nodes) > 0 {
		t.addTotal()
	}
	return t, nil
}

// addTotal adds the root as the last row, if it is the sum of all details.
func (t *tree) addTotal() {
	root := t.newNode(0, Total)
	if root.equals(t.top.ofDetails) && (!t.isBlank(0, 1) || slices.Contains(root.lacks, true)) {
		total := t.add(0, Total, "Total", "")
		total.details, total.detailLacks = t.top.details, t.top.detailLacks
		total.ofDetails.add(t.top.ofDetails)
		t.closeFrom(0)
	}
}

// place adds the row at, and the detail rows that follow it up to end.
func (t *tree) place(at, end int) {
	row := t.rows[at]
	name := row.name()
	switch {
	case row.IsDetail:
		t.addDetails(at, end)
		return
	case name == "" && t.isBlank(at, end):
		// A spacer is all that a computed section holds.
		if last := len(t.open) - 1; last >= 0 && t.open[last].children == 0 {
			t.closeFrom(last)
		}
		return
	case name == "":
		name = "(no name)"
	}
	kind, hasDetails := Group, end > at+1
	isLedgerAccount := hasDetails && (t.hasLines || row.Label == accountLabel)
	switch {
	case row.Label == statementLabel, row.Parent == "" && !isLedgerAccount:
		kind = Section
	case hasDetails:
		kind = Account
	}
	t.closeUpToParent(at, kind)
	t.add(at, kind, name, row.Alias)
	t.addDetails(at+1, end)
	if hasDetails {
		t.closeFrom(len(t.open) - 1)
	}
}

func (t *tree) addDetails(from, to int) {
	for at := from; at < to; at++ {
		t.add(at, Detail, t.rows[at].name(), "")
		t.closeFrom(len(t.open) - 1)
	}
}

// closeUpToParent leaves on top the nearest open row of that level, passing
// over those whose lines already add up to them.
func (t *tree) closeUpToParent(row int, kind string) {
	level := t.rows[row].Parent
	if level == "" {
		t.closeFrom(0)
		return
	}
	outermost := slices.IndexFunc(t.open, func(n *node) bool { return n.alias == level })
	if outermost < 0 {
		t.closeFrom(min(1, len(t.open)))
		return
	}
	for last := len(t.open) - 1; last > outermost; last-- {
		if n := t.open[last]; n.alias == level && t.holds(n, row, kind) {
			return
		}
		t.closeFrom(last)
	}
}

// holds decides whether the next row belongs below an open one. Without a
// figure to tie to, it goes by the levels in the name of the next detail's account.
func (t *tree) holds(n *node, row int, kind string) bool {
	switch {
	case !n.hasNoFigure():
		return !n.ties()
	case n.kind == Section && kind != Section, n.kind == Group && n.children == 0:
		return true
	case n.kind == Section && n.holdsAccounts:
		return false
	}
	if levels := t.nextAccountLevels(row); n.kind == Group && levels != nil {
		return slices.ContainsFunc(levels[:len(levels)-1], func(level string) bool { return sameAccount(level, n.name) })
	}
	for above := n; above.parent != nil && above.parent.alias == n.alias; above = above.parent {
		above.endGuessed = above.endGuessed || n.children > 0
	}
	return true
}

func (t *tree) newNode(row int, kind string) *node {
	n := &node{row: row, kind: kind, ofChildren: make(figures, len(t.adding)), ofDetails: make(figures, len(t.adding))}
	for _, c := range t.adding {
		figure, _ := c.Number(row) // a blank adds nothing
		n.own, n.lacks = append(n.own, figure), append(n.lacks, c.lacking[row])
	}
	return n
}

func (t *tree) add(row int, kind, name, alias string) *node {
	n := t.newNode(row, kind)
	n.name, n.path, n.alias = name, name, alias
	n.depth, n.first = len(t.open), len(t.nodes)
	if len(t.open) > 0 {
		n.parent = t.open[len(t.open)-1]
		n.path = n.parent.path + PathSeparator + name
		if name == "" {
			n.name, n.path = n.parent.name, n.parent.path
		}
	}
	if kind == Detail {
		n.details, n.ofDetails, n.detailLacks = 1, n.own, slices.Contains(n.lacks, true)
	}
	t.nodes, t.open = append(t.nodes, n), append(t.open, n)
	return n
}

// closeFrom closes the open rows at that depth and below, passing their sums upwards.
func (t *tree) closeFrom(depth int) {
	for _, n := range slices.Backward(t.open[depth:]) {
		n.last = len(t.nodes) - 1
		for i, lacks := range n.lacks {
			if lacks {
				n.own[i] = n.ofDetails[i]
			}
		}
		if n.kind == Total {
			continue
		}
		parent := cmp.Or(n.parent, t.top)
		parent.children++
		parent.details += n.details
		parent.ofChildren.add(n.own)
		parent.ofDetails.add(n.ofDetails)
		parent.detailLacks = parent.detailLacks || n.detailLacks
		parent.holdsAccounts = parent.holdsAccounts || n.kind != Section
	}
	t.open = t.open[:depth]
}

func (t *tree) isBlank(from, to int) bool {
	for row := from; row < to; row++ {
		if slices.ContainsFunc(t.columns, func(c *column) bool { return !c.IsBlank(row) }) {
			return false
		}
	}
	return true
}
