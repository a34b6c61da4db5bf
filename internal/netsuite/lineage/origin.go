package lineage

import (
	"slices"
	"strings"

	"nsx/internal/suiteql"
)

// Ops is the set of things done to a value on its way out of a table.
type Ops uint32

// What can be done to a value.
const (
	Summed       Ops = 1 << iota
	Counted          // COUNT; the origin of COUNT(*) has no field
	Averaged         // AVG, or another statistic such as MEDIAN
	Extreme          // MIN or MAX
	Deduplicated     // by DISTINCT inside an aggregate
	Windowed         // by a call with OVER
	Converted        // by CURRENCY_CONVERT or CONSOLIDATE, or times an exchange rate
	Consolidated     // by CONSOLIDATE, or by CURRENCY_CONVERT: into one currency for every subsidiary
	Displayed        // by BUILTIN.DF
	Scaled           // negated, or used in arithmetic
	Divisor          // divided by, so that the value is a ratio
	Allocated        // multiplied or divided with a line's amount, or divided by a count
	Defaulted        // by NVL, CASE, ROUND or another form that keeps what the value measures
	Unsigned         // by ABS
	Computed         // by any other function, after which it measures something else
	Grouped          // passed through a block that groups, or selects DISTINCT
	Negated          // an odd number of times
	EachUnsigned     // by ABS before it was summed
	Multiplied       // by something that varies and is no exchange rate, so that its sign is not known
	Resized          // by a fixed number that may be an exchange rate
	Divided          // by something that varies
	Reconverted      // by a transaction's exchange rate, more than once
	Halved           // by a fixed 2
)

// Has reports whether any of the given ops was done.
func (o Ops) Has(ops Ops) bool { return o&ops != 0 }

// Origin is a table column that an expression's value comes from. Columns
// that only decide between values, as in a CASE condition, are not origins.
type Origin struct {
	suiteql.Field
	Ops Ops
	// Entry is the relation of the expression's own block that the value comes through, or nil.
	Entry *suiteql.Relation
	// Rates are the exchange rates that it is multiplied or divided by, and Conversion is the BUILTIN that converts it.
	Rates      []Origin
	Conversion *suiteql.Call

	via        *step
	conditions *condition
	sum        *step // where it was first summed
	call       *suiteql.Call
	mean       *step // where it was first averaged
	window     *step // where a call with OVER read it
	windowCall *suiteql.Call
}

// step leads into a subquery; up leads back out.
type step struct {
	up       *step
	relation *suiteql.Relation // nil for a scalar subquery
	block    *suiteql.Block
	depth    int
}

// condition is a test of a CASE that held, or failed, where a value was chosen.
type condition struct {
	up            *condition
	operand, cond suiteql.Expr
	failed        bool
}

// Origins traces the value of x, an expression of the analysed query.
func (a *Analysis) Origins(x suiteql.Expr) []Origin {
	t := tracer{Analysis: a}
	t.trace(x, Origin{})
	return t.found
}

type tracer struct {
	*Analysis
	found []Origin
}

func (o Origin) with(ops Ops) Origin {
	o.Ops |= ops
	return o
}

// negated turns the sign over. Inside ABS that changes nothing.
func (o Origin) negated(is bool) Origin {
	if is && !o.Ops.Has(Unsigned) {
		o.Ops ^= Negated
	}
	return o
}

func (t *tracer) traceAll(xs []suiteql.Expr, o Origin) {
	for _, x := range xs {
		t.trace(x, o)
	}
}

func (t *tracer) trace(x suiteql.Expr, o Origin) {
	if !t.Spend(1) {
		return
	}
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Column:
		t.traceField(t.Field(x), o)
	case *suiteql.Unary:
		t.trace(x.X, o.with(Scaled).negated(x.Op == "-"))
	case *suiteql.Arith:
		t.traceArithmetic(x, o)
	case *suiteql.Case:
		o = o.with(Defaulted)
		for _, when := range x.Whens {
			o = t.traceBranch(x.Operand, when.Cond, when.Result, o)
		}
		t.trace(x.Else, o)
	case *suiteql.Cast:
		t.trace(x.X, o.with(Defaulted))
	case *suiteql.Extract:
		t.trace(x.X, o.with(Computed))
	case *suiteql.Call:
		t.traceCall(x, o)
	case *suiteql.Subquery:
		if r := t.Result(x.Query); r != nil {
			for _, branch := range r.Branches {
				t.traceInto(nil, branch, branch.Items[0].X, suiteql.Field{}, o)
			}
		}
	}
}

// traceBranch traces one result of a CASE, and returns the state for the branches after it.
func (t *tracer) traceBranch(operand, cond, result suiteql.Expr, o Origin) Origin {
	taken := o
	taken.conditions = &condition{up: o.conditions, operand: operand, cond: cond}
	t.trace(result, taken)
	o.conditions = &condition{up: o.conditions, operand: operand, cond: cond, failed: true}
	return o
}

func (t *tracer) traceField(f suiteql.Field, o Origin) {
	if o.via == nil {
		o.Entry = f.Relation
	}
	if f.Relation == nil || f.Relation.Sub == nil {
		o.Field = f
		t.found = append(t.found, o)
		return
	}
	sub := f.Relation.Sub
	for _, branch := range sub.Branches {
		if !t.Spend(1) {
			return
		}
		if !sub.Subtracted[branch] {
			x, passed := t.Cell(sub, branch, f.Name)
			t.traceInto(f.Relation, branch, x, passed, o)
		}
	}
}

func (t *tracer) traceInto(r *suiteql.Relation, b *suiteql.Block, x suiteql.Expr, passed suiteql.Field, o Origin) {
	inner := &step{up: o.via, relation: r, block: b}
	if o.via != nil {
		inner.depth = o.via.depth + 1
	}
	if inner.depth > suiteql.MaxNesting {
		return
	}
	o.via = inner
	if b.Aggregated() || b.Distinct {
		o.Ops |= Grouped
	}
	if x != nil {
		t.trace(x, o)
	} else {
		t.traceField(passed, o)
	}
}

func (t *tracer) traceArithmetic(x *suiteql.Arith, o Origin) {
	o = o.with(Scaled)
	switch {
	case slices.Contains(x.Ops, "||") || slices.Contains(x.Ops, "%"):
		t.traceAll(x.Terms, o.with(Computed))
	case x.Ops[0] == "+" || x.Ops[0] == "-":
		for i, term := range x.Terms {
			t.trace(term, o.negated(i > 0 && x.Ops[i-1] == "-"))
		}
	default:
		t.traceProduct(x, o)
	}
}

func (t *tracer) traceCall(c *suiteql.Call, o Origin) {
	if c.Distinct {
		o.Ops |= Deduplicated
	}
	if c.Over != nil {
		o.Ops |= Windowed
		o.window, o.windowCall = o.via, c
	}
	if c.Filter != nil {
		o.conditions = &condition{up: o.conditions, cond: c.Filter}
	}
	ops, values := effect(c)
	switch {
	case ops.Has(Unsigned) && o.Ops.Has(Summed):
		ops |= EachUnsigned
	case ops == Summed:
		o.Ops &^= EachUnsigned
	case ops.Has(Converted):
		o.Conversion = c
	}
	o.Ops |= ops
	if ops == Summed && c.Over == nil {
		o.sum, o.call = o.via, c
	} else if ops == Averaged && c.Over == nil {
		o.mean = o.via
	}
	before := len(t.found)
	if c.Name == "decode" && len(c.Args) > 2 {
		rest := c.Args[1:]
		for ; len(rest) > 1; rest = rest[2:] {
			o = t.traceBranch(c.Args[0], rest[0], rest[1], o)
		}
		values = rest
	}
	t.traceAll(values, o)
	if len(t.found) == before && (c.IsAggregate() || c.Over != nil) {
		t.found = append(t.found, o)
	}
}

// effect returns what a call does, and the arguments that it does it to.
func effect(c *suiteql.Call) (Ops, []suiteql.Expr) {
	first := c.Args[:min(1, len(c.Args))]
	switch c.Name {
	case "sum":
		return Summed, first
	case "count", "approx_count_distinct":
		return Counted, first
	case "min", "max", "any_value":
		return Extreme, first
	case "avg", "median":
		return Averaged, first
	case "builtin.currency_convert", "builtin.consolidate":
		return Converted | Consolidated, first
	case "builtin.df":
		return Displayed, first
	case "nvl", "coalesce", "greatest", "least", "decode", "ifnull", "isnull":
		return Defaulted, c.Args
	case "nvl2":
		return Defaulted, c.Args[len(first):]
	case "abs":
		return Defaulted | Unsigned, first
	case "round", "trunc", "floor", "ceil", "nullif", "to_number", "lag", "lead", "first_value", "last_value":
		return Defaulted, first
	}
	switch {
	case strings.HasPrefix(c.Name, "builtin_result."):
		return Defaulted, first
	case c.IsAggregate() && c.Name != "listagg":
		return Averaged | Computed, c.Args
	}
	return Computed, c.Args
}
