package suiteql

import (
	"math"
	"strconv"
)

// NumberOf returns the value of a constant number, signed, bracketed or quoted.
func NumberOf(x Expr) (float64, bool) {
	switch x := Unparen(x).(type) {
	case *Literal:
		if x.Kind == Number || x.Kind == String && x.Value != "" && !isLetter(x.Value[0]|' ') {
			n, err := strconv.ParseFloat(x.Value, 64)
			return n, err == nil
		}
	case *Unary:
		n, ok := NumberOf(x.X)
		if x.Op == "-" {
			return -n, ok
		}
		return n, ok && x.Op == "+"
	}
	return 0, false
}

// IsRownum reports whether x is ROWNUM itself.
func IsRownum(x Expr) bool {
	p, ok := Unparen(x).(*Pseudo)
	return ok && p.Name == "rownum"
}

// Facing returns the comparison's operator and other side as they read with
// the side that match accepts on the left.
func (c *Compare) Facing(match func(Expr) bool) (side Expr, op string, other Expr, ok bool) {
	if match(c.Left) {
		return c.Left, c.Op, c.Right, true
	}
	op = c.Op
	switch op {
	case "<", "<=":
		op = ">" + op[1:]
	case ">", ">=":
		op = "<" + op[1:]
	}
	return c.Right, op, c.Left, match(c.Right)
}

// RownumLimit returns how many rows a condition such as ROWNUM <= 10 lets through.
func RownumLimit(term Expr) (rows int, ok bool) {
	var n float64
	switch term := Unparen(term).(type) {
	case *Compare:
		_, op, other, faces := term.Facing(IsRownum)
		n, ok = NumberOf(other)
		ok = ok && faces && (op == "<" || op == "<=" || op == "=" && n == 1)
		if op == "<" {
			n = math.Ceil(n) - 1
		}
	case *Between:
		low, fixed := NumberOf(term.Low)
		n, ok = NumberOf(term.High)
		ok = ok && fixed && low <= 1 && !term.Not && IsRownum(term.X)
	case *In:
		if len(term.List) == 1 && !term.Not && IsRownum(term.X) {
			n, ok = NumberOf(term.List[0])
			ok = ok && n == 1
		}
	}
	return wholeRows(n), ok
}

func wholeRows(n float64) int { return int(max(0, min(n, math.MaxInt32))) }

// Rows returns the most rows that a TOP, FETCH or LIMIT clause lets through, if that is fixed.
func (c *RowCount) Rows() (rows int, ok bool) {
	if c == nil || c.Percent || c.WithTies {
		return 0, false
	}
	if c.Count == nil {
		return 1, true
	}
	n, ok := NumberOf(c.Count)
	return wholeRows(n), ok
}

// lowestCap keeps the lowest of several caps.
type lowestCap struct {
	rows int
	ok   bool
}

func (l *lowestCap) add(rows int, ok bool) {
	if ok && (!l.ok || rows < l.rows) {
		*l = lowestCap{rows, true}
	}
}

func (l *lowestCap) addTails(tails []*Query) {
	for _, q := range tails {
		l.add(q.Fetch.Rows())
		if q.Limit != nil && q.Limit.Count != nil {
			l.add(q.Limit.Rows())
		}
	}
}

// Cap returns the most rows that the block's own FETCH FIRST, TOP or ROWNUM lets through.
func (b *Block) Cap() (rows int, ok bool) {
	var lowest lowestCap
	lowest.add(b.Top.Rows())
	lowest.addTails(b.Tails)
	for _, f := range b.Filters {
		for _, term := range f.Terms {
			lowest.add(RownumLimit(term))
		}
	}
	return lowest.rows, lowest.ok
}

// Cap returns the most rows that an outermost FETCH FIRST, TOP or ROWNUM lets through.
func (r *Result) Cap() (rows int, ok bool) {
	if len(r.Branches) == 1 {
		return r.Branches[0].Cap()
	}
	var lowest lowestCap
	lowest.addTails(r.Tails)
	return lowest.rows, lowest.ok
}

// FetchFirst returns N where the query ends in FETCH FIRST N ROWS ONLY, and otherwise 0.
func (r *Result) FetchFirst() int {
	var lowest lowestCap
	for _, q := range r.Tails {
		lowest.add(q.Fetch.Rows())
	}
	return lowest.rows
}
