package lineage

import (
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Span is the stretch of time that an origin's rows are from.
type Span struct {
	// Starts and Ends are set if conditions bound it. From and To are its first and last day, where the query tells them.
	Starts, Ends bool
	From, To     time.Time
	// ByDate and ByPeriod say whether the bounds are on the transaction's date or on its period.
	ByDate, ByPeriod bool
	// Month is a condition that picks a month or a quarter and says nothing of its year.
	Month suiteql.Expr
}

// Span returns the time that conditions keep an origin's rows to.
func (r *Rows) Span(o Origin) Span {
	if o.Relation == nil {
		return Span{}
	}
	key := pickKey{relation: o.Relation, conditions: o.conditions, window: o.window}
	if _, known := r.spans[key]; !known {
		if r.spans == nil {
			r.spans = map[pickKey]Span{}
		}
		r.spans[key] = r.span(o)
	}
	return r.spans[key]
}

func (r *Rows) span(o Origin) Span {
	periodColumn := r.columnsOf(o.Relation, model.Periods)
	isDate := func(f suiteql.Field) bool {
		return (f.Name == "trandate" || f.Name == "transactiondate") && (f.Relation == nil || r.isOfDocument(f.Relation, o.Relation))
	}
	isTime := func(f suiteql.Field) bool {
		switch f.Name {
		case "id", "periodname", "startdate", "enddate", "parent", "postingperiod", "accountingperiod", "period", "year":
			return periodColumn(f) != ""
		}
		return isDate(f)
	}
	var s Span
	for _, t := range r.testsOf(o, isTime) {
		byDate := slices.ContainsFunc(t.fields, isDate)
		s.ByDate, s.ByPeriod = s.ByDate || byDate, s.ByPeriod || !byDate
		r.bound(&s, t, isTime)
	}
	if year := r.budgetOf(o); !s.Starts && !s.Ends && s.Month == nil && year != nil {
		o.Field = year.Field("total")
		return r.span(o)
	}
	if !s.ByPeriod || r.a.Records(model.Periods) == nil {
		return s
	}
	pick := r.Pick(o, model.Periods)
	posted := slices.DeleteFunc(slices.Clone(pick.Records), func(period model.Record) bool {
		return model.ValueOf(period, "isposting") == "F" && o.Table() != model.Budgets
	})
	if pick.Sure && len(posted) > 0 && s.Month == nil {
		pick.Records = posted
		first, _ := time.Parse(time.DateOnly, slices.Min(pick.Values("startdate"))) // an unknown day stays zero
		last, _ := time.Parse(time.DateOnly, slices.Max(pick.Values("enddate")))
		if !s.ByDate {
			s.From, s.To = time.Time{}, time.Time{}
		}
		s.narrow(s.Starts, first, s.Ends, last)
	}
	return s
}

// budgetOf returns the budgets whose months an origin's rows are, or nil.
func (r *Rows) budgetOf(o Origin) *suiteql.Relation {
	if o.Model().Kind != model.Budget || o.Table() == model.Budgets {
		return nil
	}
	return r.describing(o, model.Budgets)
}

func (s *Span) narrow(starts bool, from time.Time, ends bool, to time.Time) {
	if starts && from.After(s.From) {
		s.From = from
	}
	if ends && !to.IsZero() && (s.To.IsZero() || to.Before(s.To)) {
		s.To = to
	}
	s.Starts, s.Ends = s.Starts || starts, s.Ends || ends
}

// bound narrows a span by one condition. One that cannot be read bounds both ends, on unknown days.
func (r *Rows) bound(s *Span, t test, isTime func(suiteql.Field) bool) {
	isSubject := func(x suiteql.Expr) bool { return slices.ContainsFunc(r.newTest(x, false).fields, isTime) }
	apply := func(subject suiteql.Expr, op string, value suiteql.Expr) {
		if r.a.DateTextOf(subject).LacksYear() || op == "like" && isMonthPattern(stringOf(value)) {
			s.Month = t.cond
			return
		}
		first, last := r.a.daysOf(subject, value)
		if !first.IsZero() && (op == ">" || op == "<") {
			first, last = last.AddDate(0, 0, 1), first.AddDate(0, 0, -1)
		}
		s.narrow(op[0] != '<', first, op[0] != '>', last)
	}
	switch x := t.cond.(type) {
	case *suiteql.Compare:
		subject, op, value, _ := x.Facing(isSubject)
		if t.failed {
			op = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "<>": "="}[op]
		}
		if op != "" && op != "<>" {
			apply(subject, op, value)
		}
	case *suiteql.Between:
		if x.Not == t.failed {
			apply(x.X, ">=", x.Low)
			apply(x.X, "<=", x.High)
		}
	case *suiteql.In:
		if x.Not == t.failed {
			apply(x.X, "=", nil)
		}
	case *suiteql.Like:
		if x.Not == t.failed {
			apply(x.X, "like", x.Pattern)
		}
	case *suiteql.Logical:
		s.narrow(!t.failed, time.Time{}, !t.failed, time.Time{})
	}
}

func isMonthPattern(pattern string) bool {
	_, err := time.Parse("Jan", strings.Trim(pattern, "% "))
	return err == nil
}

// daysOf returns the first and last day on which a subject equals a value, or zero times.
func (a *Analysis) daysOf(subject, value suiteql.Expr) (first, last time.Time) {
	format := a.DateTextOf(subject).Format
	if format != "" {
		first = parseDay(stringOf(value), format)
	} else {
		first, format = a.DayOf(value), "DD"
		if call, ok := a.Defined(subject).(*suiteql.Call); ok && call.Name == "trunc" && len(call.Args) == 2 {
			format = strings.ToUpper(stringOf(call.Args[1]))
		} else if !model.IsDate(a.Base(subject).Name) && (!ok || call.Name != "trunc") {
			return time.Time{}, time.Time{}
		}
	}
	switch {
	case first.IsZero(), strings.Contains(format, "DD"):
		return first, first
	case strings.Contains(format, "M"):
		return first, first.AddDate(0, 1, -1)
	case format == "Q":
		return first, first.AddDate(0, 3, -1)
	}
	return first, first.AddDate(1, 0, -1)
}

// GroupsByTime reports whether b totals an origin by its own date or period.
func (r *Rows) GroupsByTime(b *suiteql.Block, o Origin) bool {
	periodColumn := r.columnsOf(o.Relation, model.Periods)
	return r.IsGrouped(b, func(f suiteql.Field) bool { return f.Name == "trandate" || periodColumn(f) != "" })
}
