package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"nsx/internal/netsuite/catalog"
)

// tokens splits text into runs of letters and runs of digits: "Q3'26" is q, 3, 26.
func tokens(text string) (runs []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for word != "" {
			startsWithDigit := isDigits(word[:1])
			end := strings.IndexFunc(word, func(r rune) bool { return isDigits(string(r)) != startsWithDigit })
			if end <= 0 {
				end = len(word)
			}
			runs = append(runs, word[:end])
			word = word[end:]
		}
	}
	return runs
}

func monthNamed(word string) time.Month {
	const shortest = 3
	for month := time.January; month <= time.December; month++ {
		if len(word) >= shortest && strings.HasPrefix(strings.ToLower(month.String()), word) {
			return month
		}
	}
	return 0
}

// phrase is a written period, reduced to its shape and its numbers.
type phrase struct {
	// shape has a letter for each token: Y a number of four digits, N a shorter one, M a month's name,
	// and q, h, p or f for the words quarter, half, period and fiscal year.
	shape   string
	numbers []int
	// isCalendar is set by the word "calendar".
	isCalendar bool
}

func phraseOf(words string) (p phrase) {
	add := func(letter string, number int) {
		p.shape += letter
		p.numbers = append(p.numbers, number)
	}
	for _, token := range tokens(words) {
		number, _ := strconv.Atoi(token)
		ordinal := 1 + slices.Index([]string{"first", "second", "third", "fourth"}, token)
		switch digits := len(digitsOf(token)); {
		case digits == 8:
			add("Y", number/10000)
			add("N", number/100%100)
			add("N", number%100)
		case digits == 6:
			add("Y", number/100)
			add("N", number%100)
		case digits == 4:
			add("Y", number)
		case digits == 1 || digits == 2:
			add("N", number)
		case ordinal > 0:
			add("N", ordinal)
		case monthNamed(token) != 0:
			add("M", int(monthNamed(token)))
		case isOneOf(token, "q|qtr|quarter|fq"):
			p.shape += "q"
		case isOneOf(token, "h|half|p|period"):
			p.shape += token[:1]
		case isOneOf(token, "fy|fiscal|financial"):
			p.shape += "f"
		case isOneOf(token, "cy|calendar"):
			p.isCalendar = true
		case !isOneOf(token, "of|st|nd|rd|th|year|m"):
			p.shape += "?"
		}
	}
	return p
}

func fullYear(year int) int {
	if year < 100 {
		return 2000 + year
	}
	return year
}

// written reads a day, a month, or a year or a part of one.
func (r reader) written(words string) (Span, error) {
	if day, clock, ok := strings.Cut(words, "t00:00"); ok && strings.Trim(clock, "0:.z") == "" {
		words = day
	}
	p := phraseOf(words)
	n := p.numbers
	switch p.shape {
	case "YNN", "YMN":
		if p.shape == "YNN" && !hasOneSeparator(words) {
			break // "2026-01..03" is no day
		}
		return r.day(words, n[0], n[1], n[2])
	case "NMY", "NMN":
		return r.day(words, fullYear(n[2]), n[1], n[0])
	case "MNY":
		return r.day(words, n[2], n[0], n[1])
	case "NNY", "NNN":
		return r.numericDay(words, n[0], n[1], fullYear(n[2]))
	case "NM":
		return r.latestDay(words, n[1], n[0])
	case "MN":
		return r.monthAndNumber(words, n[0], n[1])
	case "M":
		if year := r.anchor.Year(); n[0] > int(r.anchor.Month()) {
			return r.month(words, year-1, n[0])
		}
		return r.month(words, r.anchor.Year(), n[0])
	case "MY", "NY":
		return r.month(words, n[1], n[0])
	case "YM":
		return r.month(words, n[0], n[1])
	case "YN":
		if n[1] <= 12 {
			return r.month(words, n[0], n[1])
		}
	}
	return r.fiscal(words, p)
}

func hasOneSeparator(words string) bool {
	between := strings.FieldsFunc(words, unicode.IsDigit)
	return len(between) == 0 || len(between) == 2 && between[0] == between[1] && len(between[0]) == 1
}

func isDate(year, month, day int) bool {
	made := date(year, time.Month(month), day)
	return int(made.Month()) == month && made.Day() == day
}

func (r reader) day(words string, year, month, day int) (Span, error) {
	const firstYear, lastYear = 1900, 2200
	if !isDate(year, month, day) || year < firstYear || year > lastYear {
		return Span{}, refusef("there is no day %s", quote(words)).hinting("Write a day as in 2026-11-30")
	}
	made := date(year, time.Month(month), day)
	return r.Days(made, made), nil
}

func (r reader) latestDay(words string, month, day int) (Span, error) {
	year := r.anchor.Year()
	if date(year, time.Month(month), day).After(r.anchor) {
		year--
	}
	return r.day(words, year, month, day)
}

// numericDay takes 30/11/2026 and 11/30/2026, but cannot tell what 3/4/2026 is.
func (r reader) numericDay(words string, first, second, year int) (Span, error) {
	if !hasOneSeparator(words) {
		return Span{}, errNotPeriod
	}
	if !isDate(year, first, second) {
		return r.day(words, year, second, first)
	}
	if first == second || !isDate(year, second, first) {
		return r.day(words, year, first, second)
	}
	return Span{}, ambiguous("day", words, dayChoice(date(year, time.Month(first), second)), dayChoice(date(year, time.Month(second), first)))
}

func dayChoice(day time.Time) Choice { return Choice{day.Format(time.DateOnly), day.Format(dayLayout)} }

// monthAndNumber reads "Nov-26" as spreadsheets mean it, and "Nov 3" as a day. "Nov 26" can be either.
func (r reader) monthAndNumber(words string, month, number int) (Span, error) {
	asMonth, monthErr := r.month(words, fullYear(number), month)
	asDay, dayErr := r.latestDay(words, month, number)
	_, isOrdinal := cutSuffix(words, "st", "nd", "rd", "th")
	switch {
	case isOrdinal:
		return asDay, dayErr
	case dayErr != nil || strings.ContainsAny(words, "-'’") || !strings.Contains(words, " "):
		return asMonth, monthErr
	case len(asMonth.Periods) == 0:
		return asDay, nil
	}
	return Span{}, ambiguous("period", words, Choice{fmt.Sprintf("%d-%02d", fullYear(number), month), asMonth.Name}, dayChoice(asDay.To))
}

// month returns the period that stands for a calendar month. In a year of whole weeks, there may be no one such period.
func (r reader) month(words string, year, month int) (Span, error) {
	const leastDays = 20
	if month < 1 || month > 12 {
		return Span{}, errNotPeriod
	}
	from := date(year, time.Month(month), 1)
	to := monthEnd(from)
	touched := r.Days(from, to).months()
	found := filter(touched, func(p catalog.Period) bool {
		return slices.ContainsFunc(tokens(p.Name), func(token string) bool { return monthNamed(token) == from.Month() })
	})
	if len(found) != 1 {
		found = filter(touched, func(p catalog.Period) bool { return daysFrom(Later(p.From, from), Earlier(p.To, to)) >= leastDays })
	}
	switch {
	case len(touched) == 0:
		return Span{From: from, To: to}, nil
	case len(touched) == 1:
		return r.Of(touched...), nil
	case len(found) == 1:
		return r.Of(found...), nil
	}
	days := Choice{from.Format(time.DateOnly) + ".." + to.Format(time.DateOnly), "its days"}
	return Span{}, ambiguous("period", words, append(r.choices(touched), days)...)
}
