package reading

import (
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

const dayLayout = "2 Jan 2006"

// sayTime tells a movement from a balance, and both from today's state.
func (s *subject) sayTime() {
	span := s.Rows.Span(s.Origin)
	categories := s.Rows.Categories(s.Origin)
	hasBalance := s.IsPosting() && (categories == nil || slices.ContainsFunc(categories, model.AccountCategory.HasBalance))
	isToday := s.Rows.ReadsToday(s.Origin)
	if isToday && (span.Ends || s.IsSnapshot()) {
		what := choose(!s.IsSnapshot(), "open or paid", choose(strings.HasSuffix(s.Name, "amountpaid"), "paid", "unpaid"))
		s.say(caveat, what+" as of today"+choose(span.Ends, ", not at the cut-off", ""))
	}
	switch {
	case hasBalance && span.Starts && s.isListed:
		s.say(caveat, "movement, not a balance")
	case hasBalance && span.Starts:
		s.say(caveat, "movement "+days(span)+", not a balance")
	case span.Month != nil && !span.Starts:
		s.say(caveat, "that month of every year")
	case span.Starts:
		s.answer(ofTime, choose(s.Model().Kind == model.Budget, "budget ", "")+days(span)+choose(s.Table() == model.Budgets, " (whole year)", ""))
	case hasBalance && s.isByTime():
		s.say(caveat, "movement in each period, not a balance")
	case hasBalance && span.Ends:
		s.answer(ofTime, "balance "+until(span, "at "))
	case s.Ops.Has(lineage.Windowed) && !span.Ends:
	case hasBalance:
		s.answer(ofTime, "balance over all dates, future-dated too")
	case span.Ends:
		s.say(choose(isToday || s.isListed, scope, caveat), "cumulative over all years "+until(span, "up to "))
	case span.ByPeriod && !span.ByDate && s.Table() != model.Budgets && s.Rows.Pick(s.Origin, model.Periods).Narrowed():
		s.say(caveat, exceptSome(s.Rows, s.Origin))
	case !isToday && !s.isByTime() && s.Rows.Filters(s.Origin, func(f suiteql.Field) bool { return model.IsDate(f.Name) }) == nil:
		s.say(choose(s.IsPosting() && !s.isListed, caveat, scope), choose(s.Model().Kind == model.Budget, "budgets of all years", "all years, with no date filter"))
	}
	s.sayMonthsLeftOut(span)
	if (span.Starts && span.From.IsZero() || span.Ends && span.To.IsZero()) && s.isRelativeToToday() {
		s.say(scope, "dates counted from today, not from a period's end")
	}
	if span.Starts && !span.Ends && !isToday {
		s.say(detail, "no last date, so future-dated too")
	}
	if s.Model().Kind == model.Ledger && span.ByDate != span.ByPeriod {
		s.say(choose(s.IsPosting(), detail, minor), choose(span.ByDate, "by date, not posting period", "by posting period, not date"))
	}
}

// exceptSome words conditions on time that rule some of it out, and set no first or last day.
func exceptSome(rows *lineage.Rows, o lineage.Origin) string {
	if lost := leftOut(rows.Pick(o, model.Periods), model.Title); lost != "" {
		return "in any period other than " + lost
	}
	return "at any time but the dates ruled out"
}

// sayMonthsLeftOut names the periods inside a span that its conditions skip.
func (s *subject) sayMonthsLeftOut(span lineage.Span) {
	pick := s.Rows.Pick(s.Origin, model.Periods)
	if !span.ByPeriod || span.ByDate || span.From.IsZero() || span.To.IsZero() || !pick.Sure || !pick.Narrowed() || s.Table() == model.Budgets {
		return
	}
	from, to := span.From.Format(time.DateOnly), span.To.Format(time.DateOnly)
	pick.All = slices.DeleteFunc(slices.Clone(pick.All), func(period model.Record) bool {
		return model.ValueOf(period, "isposting") != "T" || model.ValueOf(period, "startdate") < from || model.ValueOf(period, "enddate") > to
	})
	if lost := leftOut(pick, model.Title); lost != "" {
		s.say(caveat, lost+" left out")
	}
}

func (s *subject) isRelativeToToday() (found bool) {
	for _, filter := range s.Rows.Filters(s.Origin, func(f suiteql.Field) bool { return model.IsDate(f.Name) && f.Name != "duedate" }) {
		suiteql.WalkBlock(filter.X, func(n suiteql.Node) bool {
			_, isPseudo := n.(*suiteql.Pseudo)
			found = found || isPseudo
			return !found
		})
	}
	return found
}

// isByTime reports whether each total is of one month or period, and not a running one.
func (s *subject) isByTime() bool {
	b := s.FoldedIn()
	return b != nil && !s.Ops.Has(lineage.Windowed) && s.Rows.GroupsByTime(b, s.Origin)
}

func until(span lineage.Span, word string) string {
	if span.To.IsZero() {
		return word + "the cut-off"
	}
	return word + span.To.Format(dayLayout)
}

// days words a span that has a start, in months or years where it is whole ones.
func days(span lineage.Span) string {
	from, to := span.From, span.To
	switch {
	case from.IsZero():
		return "in the dates asked for"
	case to.IsZero():
		return "from " + from.Format(dayLayout) + choose(span.Ends, "", " on")
	case from.Day() != 1 || to.AddDate(0, 0, 1).Day() != 1:
		return "from " + from.Format(choose(from.Year() == to.Year(), "2 Jan", dayLayout)) + " to " + to.Format(dayLayout)
	case from.Year() != to.Year():
		return "in " + from.Format("Jan 2006") + "–" + to.Format("Jan 2006")
	case from.Month() == to.Month():
		return "in " + from.Format("Jan 2006")
	case from.Month() == time.January && to.Month() == time.December:
		return "in calendar " + from.Format("2006")
	}
	return "in " + from.Format("Jan") + "–" + to.Format("Jan 2006")
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
