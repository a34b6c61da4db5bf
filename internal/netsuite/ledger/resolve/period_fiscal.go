package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
)

// part is the nth quarter, half or period of a year, or with no kind the whole year.
type part struct {
	kind string
	nth  int
}

// cutPart takes "Q3", "3Q", "H1" or "P11" out of a phrase, and leaves what names the year.
func cutPart(p phrase) (part, phrase) {
	for _, kind := range []string{"q", "h", "p"} {
		pairs := []string{kind + "N", "N" + kind}
		if strings.HasPrefix(p.shape, pairs[1]) {
			slices.Reverse(pairs) // in "3Q26" the number after the Q is the year
		}
		for _, pair := range pairs {
			before, after, ok := strings.Cut(p.shape, pair)
			if !ok {
				continue
			}
			at := strings.Count(before, "N") + strings.Count(before, "Y") + strings.Count(before, "M")
			found := part{kind, p.numbers[at]}
			p.shape, p.numbers = before+after, slices.Delete(slices.Clone(p.numbers), at, at+1)
			return found, p
		}
	}
	return part{}, p
}

// fiscal reads a year, or a quarter, a half or a numbered period of one.
func (r reader) fiscal(words string, whole phrase) (Span, error) {
	wanted, p := cutPart(whole)
	isFiscal := strings.Contains(p.shape, "f")
	var number int
	switch shape := strings.ReplaceAll(p.shape, "f", ""); {
	case shape == "" && wanted.kind != "":
		return r.latestPart(wanted, p.isCalendar)
	case shape == "Y", shape == "N" && (isFiscal || p.isCalendar || wanted.kind != ""):
		number = fullYear(p.numbers[0])
	case (shape == "YN" || shape == "YY" || shape == "NN" && isFiscal) && fullYear(p.numbers[1]) == fullYear(p.numbers[0])+1:
		// "2025/26" is one fiscal year, unless that is a calendar year; then it is a range.
		year := r.wholeOn(catalog.Year, date(fullYear(p.numbers[1]), time.January, 1))
		if firstMonthOf(year.From) == time.January || strings.Count(p.shape, "f") > 1 || strings.Contains(words, "..") || p.isCalendar {
			return Span{}, errNotPeriod
		}
		return r.partOf(year, wanted)
	default:
		return Span{}, errNotPeriod
	}
	if p.isCalendar {
		return r.calendarPart(number, wanted)
	}
	year, err := r.yearNumbered(words, number)
	if err != nil {
		return Span{}, err
	}
	if !isFiscal && wanted.kind == "" && firstMonthOf(year.From) != time.January {
		return Span{}, ambiguous("year", words,
			Choice{fmt.Sprint("FY", number), daysName(year.From, year.To)}, Choice{fmt.Sprint("calendar ", number), fmt.Sprint("Jan to Dec ", number)})
	}
	return r.partOf(year, wanted)
}

// yearNumbered goes by the account's names, since some call a year after its start and some after its end.
func (r reader) yearNumbered(words string, number int) (Span, error) {
	years := filter(r.Periods, func(p catalog.Period) bool { return p.Span == catalog.Year && r.isCompanys(p) })
	found := filter(years, func(p catalog.Period) bool { return numberOfYear(p) == number })
	if len(found) > 1 {
		return Span{}, ambiguous("year", words, r.choices(found)...)
	}
	if len(found) == 1 {
		return r.whole(found[0]), nil
	}
	year := r.assumed(catalog.Year, date(number, time.January, 1))
	if len(years) > 0 {
		year.Periods = nil
	}
	return year, nil
}

func numberOfYear(year catalog.Period) int {
	for _, token := range slices.Backward(tokens(year.Name)) {
		number, err := strconv.Atoi(token)
		number = fullYear(number)
		if err == nil && number >= year.From.Year() && number <= year.To.Year() {
			return number
		}
	}
	return middle(year.To.AddDate(0, -1, 0), year.To).Year()
}

func (r reader) latestPart(wanted part, isCalendar bool) (Span, error) {
	in := func(day time.Time) (Span, error) {
		if isCalendar {
			return r.calendarPart(day.Year(), wanted)
		}
		return r.partOf(r.wholeOn(catalog.Year, day), wanted)
	}
	span, err := in(r.anchor)
	if err == nil && (span.From.After(r.anchor) || span.From.IsZero()) {
		return in(r.anchor.AddDate(-1, 0, 0))
	}
	return span, err
}

// monthsLong returns the length of the part, or an error if a year has no such part.
func (p part) monthsLong() (int, error) {
	months := map[string]int{"": 12, "h": 6, "q": 3, "p": 1}[p.kind]
	if p.kind != "" && (p.nth < 1 || p.kind != "p" && p.nth*months > 12) {
		return 0, refusef("a year has no %s", p.label())
	}
	return months, nil
}

func (p part) label() string { return strings.ToUpper(p.kind) + strconv.Itoa(p.nth) }

func (r reader) calendarPart(year int, wanted part) (Span, error) {
	months, err := wanted.monthsLong()
	if err != nil {
		return Span{}, err
	}
	from := date(year, time.Month(1+months*max(0, wanted.nth-1)), 1)
	return r.Of(r.within(from, dayBefore(from.AddDate(0, months, 0)))...), nil
}

func (r reader) partOf(year Span, wanted part) (Span, error) {
	if _, err := wanted.monthsLong(); err != nil || wanted.kind == "" || len(year.Periods) == 0 {
		return year, err
	}
	quarter := func(nth int) Span {
		span := r.wholeOn(catalog.Quarter, year.From)
		for range nth - 1 {
			span = r.wholeOn(catalog.Quarter, span.To.AddDate(0, 0, 1))
		}
		if inside := filter(r.Periods, func(p catalog.Period) bool { return p.Span == catalog.Quarter && r.isIn(p, year) }); len(inside) == 4 {
			return r.whole(inside[nth-1])
		}
		return span
	}
	switch wanted.kind {
	case "q":
		return r.explained(quarter(wanted.nth)).noting(year.Notes...), nil
	case "h":
		half := Span{From: quarter(2*wanted.nth - 1).From, To: quarter(2 * wanted.nth).To}
		half.Periods = filter(year.Periods, func(p catalog.Period) bool { return half.holds(p.To) })
		return half.called(wanted.label() + " " + year.Label).noting(year.Notes...), nil
	}
	if r.Inferred() && wanted.nth <= 12 {
		return r.unitOn(catalog.Month, year.From.AddDate(0, wanted.nth-1, 0)).noting(year.Notes...), nil
	}
	// Adjustment periods are numbered after the months.
	periods := slices.Concat(year.months(), filter(year.Periods, func(p catalog.Period) bool { return !isMonth(p) }))
	if wanted.nth > len(periods) {
		return Span{}, refusef("%s has no %s", year.Label, wanted.label())
	}
	return r.Of(periods[wanted.nth-1]), nil
}

// isIn reports whether a quarter belongs to a year, and not just lies in its days.
func (r reader) isIn(quarter catalog.Period, year Span) bool {
	parent, ok := r.Period(quarter.Year)
	return ok && parent.From.Equal(year.From) && parent.To.Equal(year.To)
}
