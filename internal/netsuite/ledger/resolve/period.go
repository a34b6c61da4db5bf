package resolve

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
)

const periodForms = "Ask as in 2026-11, Nov 2026, Q3, Q3 2026, FY2026, ytd, last closed, 2026-11-30 or 2026-01..2026-06"

// errNotPeriod means that words do not have the form of a period, so that another reading may be tried.
var errNotPeriod = errors.New("not a period")

// reader reads periods. One that names no year is the latest that has begun by the anchor.
type reader struct {
	Calendar
	anchor time.Time
}

// Span returns the periods or the days that words name.
func (c Calendar) Span(words string) (Span, error) {
	if err := checkLength("period", words); err != nil {
		return Span{}, err
	}
	span, err := reader{c, c.Today}.read(strings.Join(strings.Fields(strings.ToLower(words)), " "))
	if errors.Is(err, errNotPeriod) {
		return Span{}, c.notAPeriod(words)
	}
	if err != nil || span.ByDate {
		return span, err
	}
	if slices.ContainsFunc(c.posting, func(p catalog.Period) bool { return p.From.IsZero() }) {
		return Span{}, refusef("this role cannot read the periods, and their names do not tell their order").
			hinting("Ask for days, as in 2026-11-01..2026-11-30")
	}
	if span, err = c.present(span, quote(words)); err != nil {
		return span, err
	}
	if next := c.place(span.Periods[len(span.Periods)-1]) + 1; next < len(c.posting) && !isMonth(c.posting[next]) && !c.posting[next].From.After(span.To.AddDate(0, 0, 1)) {
		span.LeftOut = c.posting[next]
		including := span.Periods[0].Name + ".." + span.LeftOut.Name
		span = span.noting("The adjustment period is left out; " + quote(including) + " includes it.")
	}
	return span, nil
}

func (c Calendar) notAPeriod(words string) *Error {
	failure := refusef("%s is not a period", quote(words)).hinting(periodForms)
	typed := fold(words)
	for at, word := range typed {
		for month := time.January; month <= time.December; month++ {
			if _, ok := slipsBetween(word, key(month.String())); ok && word != key(month.String()) {
				typed[at] = month.String()
				failure.Choices, failure.Unknown = []Choice{{Words: strings.Join(typed, " ")}}, true
			}
		}
	}
	return failure
}

func (r reader) read(words string) (Span, error) {
	for _, form := range []func(string) (Span, error){r.single, r.toDate, r.monthsEnded, r.fromTo} {
		if span, err := form(words); !errors.Is(err, errNotPeriod) {
			return span, err
		}
	}
	return Span{}, errNotPeriod
}

// single reads one day, month, quarter or year.
func (r reader) single(words string) (Span, error) {
	words = withoutFiller(words)
	if id, ok := cutID(words); ok {
		period, _ := r.Period(id)
		return r.spanOf(period), nil
	}
	named := filter(r.Periods, func(p catalog.Period) bool {
		return words != "" && slices.Equal(tokens(p.Name), tokens(words)) && r.isCompanys(p)
	})
	span, err := r.relative(words)
	if errors.Is(err, errNotPeriod) {
		span, err = r.written(words)
	}
	switch {
	case len(named) == 0:
		return span, err
	case len(named) > 1:
		return Span{}, ambiguous("period", words, r.choices(named)...)
	}
	own := r.spanOf(named[0])
	// Some accounts put the fiscal year in a month's name, so that "Nov 2027" is in 2026.
	if isMonth(named[0]) && err == nil && len(span.Periods) == 1 && !span.ByDate && span.Periods[0].ID != named[0].ID {
		return Span{}, ambiguous("period", words, r.choices([]catalog.Period{named[0], span.Periods[0]})...)
	}
	return r.explained(own), nil
}

func withoutFiller(words string) string {
	for again := true; again; {
		words, again = cutPrefix(strings.TrimSpace(words), "as of ", "as at ", "at ", "on ", "in ", "for ", "during ", "the ", "end of ", "month of ", "full year ")
	}
	words, _ = cutSuffix(words, " month end", " month-end", " period end", " end")
	return strings.Trim(words, ` "'`)
}

func (r reader) spanOf(period catalog.Period) Span {
	switch {
	case period.ID == "":
		return Span{}
	case period.Posting():
		return r.Of(period)
	}
	return r.whole(period)
}

func (r reader) choices(periods []catalog.Period) (choices []Choice) {
	for _, period := range periods {
		choices = append(choices, Choice{"id " + period.ID, period.Name + " (" + daysName(period.From, period.To) + ")"})
	}
	return choices
}

// explained warns of a quarter that is not the calendar's quarter of that number.
func (r reader) explained(span Span) Span {
	if span.whole != catalog.Quarter || firstMonthOf(r.wholeOn(catalog.Year, span.From).From) == time.January {
		return span
	}
	return span.noting(`Quarters are fiscal, unless asked as "calendar Q4".`)
}

// relative reads words such as "last month", which go by today.
func (r reader) relative(words string) (Span, error) {
	switch {
	case isOneOf(words, "today|now|current date"):
		return r.Days(r.Today, r.Today), nil
	case isOneOf(words, "yesterday"):
		return r.Days(dayBefore(r.Today), dayBefore(r.Today)), nil
	case isOneOf(words, "all|all time|all periods|ever|itd|inception to date|since inception"):
		return r.Of(r.Through(r.Days(r.Today, r.Today))...), nil
	case isOneOf(words, "ttm|ltm"):
		words = "last 12 months"
	case isOneOf(words, "current"):
		words = "this month"
	}
	words = strings.NewReplacer("most recently ", "last ", "most recent ", "last ", "fiscal ", "", "financial ", "", "accounting ", "", "_", " ", "-", " ").Replace(words)
	if rest, ok := cutPrefix(words, "last closed", "latest closed", "last close"); ok {
		return r.lastClosed(cmp.Or(strings.TrimSpace(rest), "month"))
	}
	direction, rest, _ := strings.Cut(words, " ")
	isBack := isOneOf(direction, "last|prior|previous|past|trailing")
	if count, unit, ok := cutCount(rest); ok && isBack {
		return r.lastSeveral(count, unit)
	}
	unit, ok := unitNamed(rest)
	if !ok {
		return Span{}, errNotPeriod
	}
	current := r.unitOn(unit, r.Today)
	switch {
	case isOneOf(direction, "this|current"):
		return current, nil
	case isBack:
		return r.unitOn(unit, dayBefore(current.From)), nil
	case direction == "next":
		return r.unitOn(unit, current.To.AddDate(0, 0, 1)), nil
	}
	return Span{}, errNotPeriod
}

func unitNamed(word string) (catalog.Span, bool) {
	switch {
	case isOneOf(word, "month|months|period|periods"):
		return catalog.Month, true
	case isOneOf(word, "quarter|quarters|qtr"):
		return catalog.Quarter, true
	}
	return catalog.Year, isOneOf(word, "year|years|fy")
}

// unitOn returns the month, quarter or year of a day. It has days even if the calendar lacks it.
func (r reader) unitOn(unit catalog.Span, day time.Time) Span {
	if unit != catalog.Month {
		return r.wholeOn(unit, day)
	}
	if month, ok := r.MonthOf(day); ok {
		return r.Of(month)
	}
	return Span{From: date(day.Year(), day.Month(), 1), To: monthEnd(day)}
}

// lastSeveral counts whole units, so it leaves out the one that is running. Days end today.
func (r reader) lastSeveral(count int, word string) (Span, error) {
	if isOneOf(word, "day|days") {
		return r.Days(r.Today.AddDate(0, 0, 1-count), r.Today), nil
	}
	if isOneOf(word, "closed months|closed periods") {
		last, err := r.lastClosed("month")
		return r.monthsTo(last.To, count), err
	}
	unit, ok := unitNamed(word)
	if !ok {
		return Span{}, errNotPeriod
	}
	end := dayBefore(r.unitOn(unit, r.Today).From)
	if unit == catalog.Month {
		return r.monthsTo(end, count), nil
	}
	start := end.AddDate(0, 0, 1)
	for range count {
		start = r.unitOn(unit, dayBefore(start)).From
	}
	return r.Of(r.within(start, end)...), nil
}

func (r reader) lastClosed(word string) (Span, error) {
	unit, ok := unitNamed(word)
	if !ok {
		return Span{}, errNotPeriod
	}
	month, ok := r.LastClosed()
	if !ok {
		failure := refusef("no period is closed")
		if r.Inferred() {
			failure = refusef("this role cannot read which periods are closed")
		}
		failure.Choices = []Choice{{"last month", r.unitOn(catalog.Month, dayBefore(r.unitOn(catalog.Month, r.Today).From)).Name}}
		return Span{}, failure
	}
	span := r.unitOn(unit, month.From)
	if !r.Of(span.months()...).Closed() {
		return r.unitOn(unit, dayBefore(span.From)), nil
	}
	return span, nil
}
