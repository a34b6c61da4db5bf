package reports

import (
	"slices"

	"github.com/quagmt/udecimal"
)

// figures are one row's amounts, in the columns that add up.
type figures []udecimal.Decimal

func (f figures) add(more figures) {
	for i := range f {
		f[i] = f[i].Add(more[i])
	}
}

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
	// lacks marks the figures that NetSuite gave as NaN.
	lacks []bool
	// detailLacks is set if a detail row at or below the node lacks a figure.
	detailLacks bool
	// endGuessed is set if nothing showed which rows are below the node.
	endGuessed bool
	// holdsAccounts is set if a row directly below is no section.
	holdsAccounts bool
}

// differsAt returns the first column where the node's figure is not sign times other, or -1.
// Under half a cent is the noise of the connector's floating point.
func (n *node) differsAt(other figures, sign int64) int {
	halfCent, factor := udecimal.MustFromInt64(5, 3), udecimal.MustFromInt64(sign, 0)
	for i, own := range n.own {
		if !n.lacks[i] && own.Sub(other[i].Mul(factor)).Abs().Cmp(halfCent) >= 0 {
			return i
		}
	}
	return -1
}

func (n *node) equals(other figures) bool  { return n.differsAt(other, 1) < 0 }
func (n *node) opposes(other figures) bool { return n.differsAt(other, -1) < 0 }

// hasNoFigure reports whether there is no figure to tie the node's lines to.
func (n *node) hasNoFigure() bool { return !slices.Contains(n.lacks, false) }

// isSummed reports whether the sum of its details stands in for a figure that the node lacks.
func (n *node) isSummed() bool {
	return slices.Contains(n.lacks, true) && n.details > 0 && !n.detailLacks && !n.endGuessed
}

// tiesToChildren and ties allow for either sign, since a report shows costs both ways.
func (n *node) tiesToChildren() bool {
	return n.children > 0 && (n.equals(n.ofChildren) || n.opposes(n.ofChildren))
}

func (n *node) ties() bool {
	return n.tiesToChildren() || n.details > 0 && (n.equals(n.ofDetails) || n.opposes(n.ofDetails))
}

// isInverted reports whether a section shows minus the sum of its lines.
func (n *node) isInverted() bool {
	return n.kind == Section && n.children > 0 && !n.equals(n.ofChildren) && n.opposes(n.ofChildren)
}

// isComputed reports whether a row, like Gross Profit, is worked out from rows that are not below it.
func (n *node) isComputed() bool {
	return n.kind == Section && n.children == 0 && (n.parent == nil || n.parent.hasNoFigure() || !n.parent.tiesToChildren())
}

// section returns the name of the innermost section that the row is or is in.
// An account of a ledger that has none is its own.
func (n *node) section() string {
	for ; n != nil; n = n.parent {
		if n.kind == Section || n.kind == Account && n.parent == nil {
			return n.name
		}
	}
	return ""
}
