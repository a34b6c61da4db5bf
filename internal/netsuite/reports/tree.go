package reports

import (
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// maxDepth is far past any chart of accounts, and keeps paths from growing without end.
const maxDepth = 40

// statementLabel marks the sections of a financial statement, nested ones too.
const statementLabel = "Financial Row"

// figures are one row's amounts, in the columns that add up.
type figures []udecimal.Decimal

func (f figures) add(more figures) {
	for i := range f {
		f[i] = f[i].Add(more[i])
	}
}

// differsAt returns the first column where f is not sign times other, or -1.
// Under half a cent is the noise of the connector's floating point.
func (f figures) differsAt(other figures, sign int64) int {
	halfCent, factor := udecimal.MustFromInt64(5, 3), udecimal.MustFromInt64(sign, 0)
	for i := range f {
		if f[i].Sub(other[i].Mul(factor)).Abs().Cmp(halfCent) >= 0 {
			return i
		}
	}
	return -1
}

func (f figures) equals(other figures) bool  { return f.differsAt(other, 1) < 0 }
func (f figures) opposes(other figures) bool { return f.differsAt(other, -1) < 0 }

// node is a row of the report in its place.
type node struct {
	row         int // in the payload
	kind, name  string
	alias, path string
	parent      *node
	depth       int
	// first and last are the flat rows of the node and of the last one below it.
	first, last int

	own, ofChildren, ofDetails figures
	children, details          int
}

// tiesToChildren and ties allow for either sign, since a report shows costs both ways.
func (n *node) tiesToChildren() bool {
	return n.children > 0 && (n.own.equals(n.ofChildren) || n.own.opposes(n.ofChildren))
}

func (n *node) ties() bool {
	return n.tiesToChildren() || n.details > 0 && (n.own.equals(n.ofDetails) || n.own.opposes(n.ofDetails))
}

// isInverted reports whether a section shows minus the sum of its lines.
func (n *node) isInverted() bool {
	return n.kind == Section && n.children > 0 && !n.own.equals(n.ofChildren) && n.own.opposes(n.ofChildren)
}

// isComputed reports whether a row, like Gross Profit, is worked out from rows that are not below it.
func (n *node) isComputed() bool {
	return n.kind == Section && n.children == 0 && (n.parent == nil || !n.parent.tiesToChildren())
}

type tree struct {
	amounts []*table.Column
	// adding are the amounts that add up.
	adding []*table.Column
	nodes  []*node
	open   []*node
	// ofDetails is the sum of every detail row.
	ofDetails figures
}

// grow places each row. The payload has no depths: a row names only the level
// of its parent, so where that is ambiguous, the sums decide.
func grow(rows []wireRow, amounts []*table.Column) (*tree, error) {
	t := &tree{amounts: amounts}
	for _, c := range amounts {
		if c.Kind == table.Number && (c.Meaning.Role == table.Money || c.Meaning.Role == "") {
			t.adding = append(t.adding, c)
		}
	}
	t.ofDetails = t.figuresOf(-1)
	hasRoot := len(rows) > 0 && !rows[0].IsDetail && table.JSONText(rows[0].Value) == "" && rows[0].Parent == ""
	for i := 0; i < len(rows); {
		end := i + 1
		for end < len(rows) && rows[end].IsDetail {
			end++
		}
		if i == 0 && hasRoot {
			t.addDetails(rows, 1, end)
		} else {
			t.place(rows, i, end)
		}
		if i = end; len(t.open) > maxDepth {
			return nil, fmt.Errorf("%w: its rows nest more than %d deep", ErrNotReport, maxDepth)
		}
	}
	t.closeFrom(0)
	// On a statement, the root's amount means nothing.
	if hasRoot && rows[0].Label != statementLabel && len(t.nodes) > 0 && !t.isBlank(0, 1) && t.figuresOf(0).equals(t.ofDetails) {
		t.add(0, Total, "Total", "")
		t.closeFrom(0)
	}
	return t, nil
}

// place adds the row at, and the detail rows that follow it up to end.
func (t *tree) place(rows []wireRow, at, end int) {
	row := rows[at]
	name := withoutMarkers(table.JSONText(row.Value))
	switch {
	case row.IsDetail:
		t.addDetails(rows, at, end)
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
	t.closeUpToParent(row.Parent)
	kind := Group
	if row.Parent == "" || row.Label == statementLabel {
		kind = Section
	} else if end > at+1 {
		kind = Account
	}
	t.add(at, kind, name, row.Alias)
	if t.addDetails(rows, at+1, end); end > at+1 {
		t.closeFrom(len(t.open) - 1)
	}
}

func (t *tree) addDetails(rows []wireRow, from, to int) {
	for at := from; at < to; at++ {
		t.add(at, Detail, withoutMarkers(table.JSONText(rows[at].Value)), "")
		t.closeFrom(len(t.open) - 1)
	}
}

// closeUpToParent leaves on top the nearest open row of that level, passing
// over those whose lines already add up to them.
func (t *tree) closeUpToParent(level string) {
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
		if n := t.open[last]; n.alias == level && !n.ties() {
			return
		}
		t.closeFrom(last)
	}
}

func (t *tree) add(row int, kind, name, alias string) {
	n := &node{
		row: row, kind: kind, name: name, alias: alias, path: name, depth: len(t.open), first: len(t.nodes),
		own: t.figuresOf(row), ofChildren: t.figuresOf(-1), ofDetails: t.figuresOf(-1),
	}
	if len(t.open) > 0 {
		n.parent = t.open[len(t.open)-1]
		n.path = n.parent.path + PathSeparator + name
		if name == "" {
			n.name, n.path = n.parent.name, n.parent.path
		}
	}
	if kind == Detail {
		n.details, n.ofDetails = 1, n.own
		t.ofDetails.add(n.own)
	}
	t.nodes, t.open = append(t.nodes, n), append(t.open, n)
}

// closeFrom closes the open rows at that depth and below, passing their sums upwards.
func (t *tree) closeFrom(depth int) {
	for _, n := range slices.Backward(t.open[depth:]) {
		if n.last = len(t.nodes) - 1; n.parent != nil {
			n.parent.children++
			n.parent.details += n.details
			n.parent.ofChildren.add(n.own)
			n.parent.ofDetails.add(n.ofDetails)
		}
	}
	t.open = t.open[:depth]
}

func (t *tree) figuresOf(row int) figures {
	values := make(figures, len(t.adding))
	for i, c := range t.adding {
		values[i], _ = c.Number(row) // a blank adds nothing
	}
	return values
}

func (t *tree) isBlank(from, to int) bool {
	for row := from; row < to; row++ {
		if slices.ContainsFunc(t.amounts, func(c *table.Column) bool { return !c.IsBlank(row) }) {
			return false
		}
	}
	return true
}
