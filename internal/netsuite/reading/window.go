package reading

import (
	"slices"
	"strconv"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// sayWindow says which rows a call with OVER sees.
func (s *subject) sayWindow() {
	call := s.Window()
	if call == nil {
		return
	}
	span, isBackwards := s.Rows.Span(s.Origin), s.a.RunsBackwards(call)
	within := ""
	if keys := call.Over.PartitionBy; keys != nil {
		within = " within each " + s.nameOf(keys[0])
	}
	switch {
	case call.Name == "lag" || call.Name == "lead":
		isEarlier := (call.Name == "lag") != isBackwards
		s.say(scope, "against the "+offsetOf(call, choose(isEarlier, "previous", "next"), choose(isEarlier, "earlier", "later"))+within)
		if isEarlier && span.Starts {
			s.say(caveat, "the first period has no earlier one to compare with")
		}
		s.say(minor, "periods with no rows are skipped")
	case lineage.IsRunning(call) && span.Starts:
		s.say(caveat, "running total"+within+" starts at zero, without earlier periods or an opening balance")
	case lineage.IsRunning(call):
		s.say(scope, "running total"+within+choose(isBackwards, ", latest first", choose(within == "", " over all years, never reset", "")))
	case call.Over.Bounds != nil && call.Over.Bounds[0].X != nil:
		if n, fixed := suiteql.NumberOf(call.Over.Bounds[0].X); fixed {
			s.say(scope, "moving window: this row and the "+strconv.Itoa(int(n))+" "+call.Over.Bounds[0].Words+choose(span.Starts, ", fewer at the start", ""))
		}
	case call.Over.OrderBy == nil:
		s.say(scope, "window over all rows that pass the filters"+within+", not running")
	}
}

func offsetOf(call *suiteql.Call, adjacent, direction string) string {
	if len(call.Args) > 1 {
		if n, fixed := suiteql.NumberOf(call.Args[1]); fixed && n != 1 {
			return "row " + strconv.Itoa(int(n)) + " " + direction
		}
	}
	return adjacent + " row"
}

// sayLimit says which rows the result's own limit keeps.
func (s *subject) sayLimit() {
	b := s.a.Root.Branches[0]
	rows, capped := s.a.Root.Cap()
	const longestRanking = 100 // a higher limit only bounds the answer
	if !capped || rows > longestRanking || s.isListed || b.Aggregated() && b.GroupBy == nil {
		return
	}
	count := strconv.Itoa(rows)
	at := slices.IndexFunc(b.Tails, func(q *suiteql.Query) bool { return q.OrderBy != nil })
	if at < 0 {
		s.say(scope, "only "+table.Count(rows, "row"))
		return
	}
	key := b.Tails[at].OrderBy[0]
	isTotal := slices.ContainsFunc(s.a.Origins(b.ItemOr(key.X)), func(o lineage.Origin) bool { return o.Ops.Has(lineage.Summed | lineage.Counted | lineage.Averaged) })
	switch {
	case !isTotal:
		s.say(caveat, choose(key.Desc, "last ", "first ")+count+" by "+s.nameOf(key.X)+", not the largest")
	case key.Desc:
		s.say(scope, "highest "+count+" by "+s.nameOf(key.X))
	default:
		s.say(caveat, "lowest "+count+" by "+s.nameOf(key.X)+", ascending")
	}
}

// nameOf names an expression by the first column in it.
func (s *subject) nameOf(x suiteql.Expr) string {
	found := ""
	suiteql.WalkBlock(x, func(n suiteql.Node) bool {
		if c, ok := n.(*suiteql.Column); ok && found == "" {
			found = c.Name.Name
		}
		return found == ""
	})
	return choose(found == "", "a value", name(found))
}

// sayDivisor tells the bottom of a ratio from its top, once all else is said of it.
func (s *subject) sayDivisor() {
	if !s.Ops.Has(lineage.Divisor) || !s.follows {
		return
	}
	at := slices.IndexFunc(s.clauses, func(c clause) bool { return c.topic == ofAccounts })
	switch {
	case s.Window() != nil:
		s.say(scope, "divided by the window's figure")
	case s.besideWindow:
		s.say(caveat, "divided by the current period's figure, not the earlier one")
	case s.Model().Kind == model.Budget:
		s.say(scope, "divided by budget")
	case s.Ops.Has(lineage.Counted):
		s.say(scope, "divided by that count")
	case at >= 0:
		s.clauses[at] = clause{rank: scope, text: "divided by " + s.clauses[at].text}
	default:
		s.say(detail, "divided by "+name(s.Name))
	}
}
