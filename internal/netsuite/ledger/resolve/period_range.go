package resolve

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/netsuite/catalog"
)

// toDate reads "ytd", "qtd" and "mtd", alone or beside the period that they end with: "ytd Nov 2026".
func (r reader) toDate(words string) (Span, error) {
	words = strings.NewReplacer("-to-date", " to date", "fiscal ", "").Replace(words)
	for _, form := range []struct {
		unit  catalog.Span
		marks []string
	}{
		{catalog.Year, []string{"fytd", "ytd", "year to date"}},
		{catalog.Quarter, []string{"qtd", "quarter to date"}},
		{catalog.Month, []string{"mtd", "month to date"}},
	} {
		if before, after, ok := cutAny(words, form.marks...); ok {
			return r.unitToDate(form.unit, strings.Trim(before+after, " ,:-()"))
		}
	}
	return Span{}, errNotPeriod
}

func (r reader) unitToDate(unit catalog.Span, words string) (Span, error) {
	words, _ = cutPrefix(words, "through ", "thru ", "to ", "until ", "ending ", "ended ")
	if isOneOf(words, "prior|last|prior year|last year|previous year|py") {
		current, err := r.unitToDate(unit, "")
		if err != nil {
			return Span{}, err
		}
		return r.PriorYear(current)
	}
	if isOneOf(words, "calendar|calendar year|cy") && unit == catalog.Year {
		words = "calendar " + strconv.Itoa(r.Today.Year())
	}
	end := r.unitOn(catalog.Month, r.Today)
	if !isOneOf(words, "|this|current") {
		named, err := r.single(words)
		if err != nil || len(named.Periods) == 0 && !named.ByDate {
			return named, err
		}
		// "FY2027 ytd" is the part of that year that has begun.
		if len(named.months()) > 1 && named.holds(r.Today) && !named.ByDate {
			return r.Of(filter(named.Periods, func(p catalog.Period) bool { return !p.From.After(r.Today) })...).noting(named.Notes...), nil
		}
		end = named
	}
	whole := r.unitOn(unit, end.To)
	if end.ByDate {
		return r.Days(whole.From, end.To).noting(whole.Notes...), nil
	}
	through := Span{Periods: r.Through(end)}.IDs()
	return r.Of(filter(whole.Periods, func(p catalog.Period) bool { return slices.Contains(through, p.ID) })...).noting(whole.Notes...), nil
}

// monthsEnded reads the headings of statements: "nine months ended 30 September 2026".
func (r reader) monthsEnded(words string) (Span, error) {
	length, rest, ok := cutAny(withoutFiller(words), " ended ", " ending ", " to ", " through ")
	if !ok {
		return Span{}, errNotPeriod
	}
	length, _ = cutPrefix(length, "last ", "trailing ", "fiscal ", "financial ")
	count, word, _ := cutCount(length)
	unit, ok := unitNamed(word)
	if isOneOf(length, "ttm|ltm") {
		unit, ok = catalog.Year, true
	}
	if !ok {
		return Span{}, errNotPeriod
	}
	end, err := r.single(rest)
	if err != nil || end.To.IsZero() {
		return Span{}, err
	}
	if whole := r.unitOn(unit, end.To); count == 1 && whole.To.Equal(end.To) {
		return whole, nil
	}
	months := count * map[catalog.Span]int{catalog.Month: 1, catalog.Quarter: 3, catalog.Year: 12}[unit]
	if end.ByDate && !r.unitOn(catalog.Month, end.To).To.Equal(end.To) {
		return r.Days(monthsBefore(end.To, months).AddDate(0, 0, 1), end.To), nil
	}
	return r.monthsTo(end.To, months), nil
}

// cutCount reads "3 months" and "three months". Without a number, the count is 1.
func cutCount(words string) (count int, rest string, ok bool) {
	const most = 1000
	first, rest, _ := strings.Cut(words, " ")
	count, err := strconv.Atoi(first)
	if err != nil {
		count = 1 + slices.Index(strings.Fields("one two three four five six seven eight nine ten eleven twelve"), first)
	}
	if count < 1 || count > most {
		return 1, words, false
	}
	return count, rest, true
}

// fromTo tries each place at which the words could be a range, since a dash or a slash is also part of a date.
func (r reader) fromTo(words string) (Span, error) {
	words = withoutFiller(words)
	if start, ok := cutPrefix(words, "since "); ok {
		return r.joined(start, "now")
	}
	if start, ok := cutSuffix(words, " to date", " onwards", " onward", ".."); ok {
		start, _ = cutPrefix(start, "from ")
		return r.joined(start, "now")
	}
	separators := []string{"...", "..", " to ", " through ", " thru ", " until ", " till ", " - ", "–", "—", ":", "-", "/"}
	words, isBetween := cutPrefix(words, "between ")
	if isBetween {
		separators = []string{" and "}
	}
	words, _ = cutPrefix(words, "from ")
	for _, separator := range separators {
		for at := range words {
			rest, ok := strings.CutPrefix(words[at:], separator)
			if !ok {
				continue
			}
			if span, err := r.joined(strings.TrimSpace(words[:at]), strings.TrimSpace(rest)); !errors.Is(err, errNotPeriod) {
				return span, err
			}
		}
	}
	return Span{}, errNotPeriod
}

// joined returns the range between two ends. An end with no year takes it from the other.
func (r reader) joined(firstWords, lastWords string) (Span, error) {
	if rest := tokens(lastWords); isDigits(firstWords) && len(firstWords) <= 2 && len(rest) > 1 && monthNamed(rest[1]) != 0 {
		firstWords += " " + strings.Join(rest[1:], " ") // "1-15 Nov 2026"
	}
	first, firstErr := r.single(firstWords)
	last, lastErr := r.single(lastWords)
	switch {
	case errors.Is(firstErr, errNotPeriod) || errors.Is(lastErr, errNotPeriod):
		return Span{}, errNotPeriod
	case firstErr == nil && lastErr == nil && namesYear(firstWords) && !first.From.IsZero():
		last, lastErr = reader{r.Calendar, dayBefore(first.From.AddDate(1, 0, 0))}.single(lastWords)
	case firstErr == nil && lastErr == nil && !last.To.IsZero():
		first, firstErr = reader{r.Calendar, last.To}.single(firstWords)
	}
	if firstErr != nil {
		return Span{}, firstErr
	}
	if lastErr != nil {
		return Span{}, lastErr
	}
	if lastWords == "now" && !first.ByDate {
		last = r.Of(r.Through(last)...)
	}
	for _, end := range []struct {
		Span
		words string
	}{{first, firstWords}, {last, lastWords}} {
		// Where periods are inferred, one that is missing only had no postings.
		if len(end.Periods) == 0 && !end.ByDate && (!r.Inferred() || end.From.IsZero()) {
			return r.present(end.Span, quote(end.words))
		}
	}
	span, err := r.spanning(first, last)
	if err != nil || slices.Contains(tokens(lastWords), "p") { // "P1..P12" is how one leaves the adjustments out
		return span, err
	}
	return r.orWholeYear(span), nil
}

// orWholeYear takes all the months of a fiscal year for that year, adjustment period and all.
func (r reader) orWholeYear(span Span) Span {
	if span.ByDate || len(span.Periods) == 0 {
		return span
	}
	year := r.YearOf(span.Periods[0])
	if len(year.Periods) <= len(span.Periods) || !slices.Equal(year.months(), span.months()) {
		return span
	}
	return year.noting("These months are a fiscal year, so its adjustment period is included; by month shows it apart.")
}

func (r reader) spanning(first, last Span) (Span, error) {
	backwards := refusef("the range ends with %s, before it begins with %s", last.Name, first.Name)
	var span Span
	switch {
	case last.To.Before(first.From):
		return Span{}, backwards
	case first.ByDate || last.ByDate:
		span = r.Days(first.From, last.To)
	case len(first.Periods) == 0 || len(last.Periods) == 0:
		span = r.Of(r.within(first.From, last.To)...)
	case r.place(last.Periods[len(last.Periods)-1]) < r.place(first.Periods[0]):
		return Span{}, backwards
	default:
		span = r.between(first.Periods[0], last.Periods[len(last.Periods)-1])
	}
	return span.noting(first.Notes...).noting(last.Notes...), nil
}

func namesYear(words string) bool {
	return slices.ContainsFunc(tokens(words), func(token string) bool { return token == "fy" || isDigits(token) && len(token) >= 4 })
}
