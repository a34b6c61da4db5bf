package oracle

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// element is one part of a date format model, such as YYYY or a hyphen.
type element struct {
	code string
	// layout is the same in Go's terms, and is empty for what TO_DATE cannot read.
	layout string
	// width is what a number or a name is padded to, unless FM is on.
	width int
	// number is nil for a name.
	number func(time.Time) int
}

// elements lists longer codes before those that they start with.
func elements() []element {
	hour12 := func(t time.Time) int { return (t.Hour()+11)%12 + 1 }
	return []element{
		{"YYYY", "2006", 4, time.Time.Year},
		{"RRRR", "2006", 4, time.Time.Year},
		{"IYYY", "", 4, func(t time.Time) int { year, _ := t.ISOWeek(); return year }},
		{"YY", "06", 2, func(t time.Time) int { return t.Year() % 100 }},
		{"MONTH", "January", 9, nil},
		{"MON", "Jan", 3, nil},
		{"MM", "1", 2, func(t time.Time) int { return int(t.Month()) }},
		{"MI", "4", 2, time.Time.Minute},
		{"DDD", "", 3, time.Time.YearDay},
		{"DD", "2", 2, time.Time.Day},
		{"DAY", "Monday", 9, nil},
		{"DY", "Mon", 3, nil},
		{"D", "", 1, func(t time.Time) int { return int(t.Weekday()) + 1 }},
		{"HH24", "15", 2, time.Time.Hour},
		{"HH12", "3", 2, hour12},
		{"HH", "3", 2, hour12},
		{"SS", "5", 2, time.Time.Second},
		{"AM", "PM", 2, nil},
		{"PM", "PM", 2, nil},
		{"Q", "", 1, func(t time.Time) int { return (int(t.Month()) + 2) / 3 }},
		{"IW", "", 2, func(t time.Time) int { _, week := t.ISOWeek(); return week }},
		{"WW", "", 2, func(t time.Time) int { return (t.YearDay() + 6) / 7 }},
		{"FM", "", 0, nil},
	}
}

// part is an element as the model spells it, or literal text if the element has no code.
type part struct {
	element
	written string
}

func splitModel(a *Args) []part {
	var parts []part
	known := elements()
next:
	for model := a.Text(1); model != ""; {
		for _, e := range known {
			if size := len(e.code); len(model) >= size && strings.EqualFold(model[:size], e.code) {
				parts, model = append(parts, part{e, model[:size]}), model[size:]
				continue next
			}
		}
		literal, rest := model[:1], model[1:]
		if literal == `"` {
			literal, rest, _ = strings.Cut(rest, `"`)
		} else if !strings.ContainsAny(literal, " -/,.;:") {
			a.Fail("the date format '%s' is not recognized", a.Text(1))
		}
		parts, model = append(parts, part{written: literal}), rest
	}
	return parts
}

func formatDate(a *Args) any {
	var out strings.Builder
	date, padded := a.Date(0), true
	for _, p := range splitModel(a) {
		switch {
		case p.code == "":
			out.WriteString(p.written)
		case p.code == "FM":
			padded = !padded
		case p.number != nil && padded:
			fmt.Fprintf(&out, "%0*d", p.width, p.number(date))
		case p.number != nil:
			out.WriteString(strconv.Itoa(p.number(date)))
		case padded:
			fmt.Fprintf(&out, "%-*s", p.width, casedLike(p.written, date.Format(p.layout)))
		default:
			out.WriteString(casedLike(p.written, date.Format(p.layout)))
		}
	}
	return out.String()
}

// casedLike makes MON give MAR, Mon give Mar and mon give mar.
func casedLike(code, name string) string {
	switch {
	case unicode.IsLower(rune(code[0])):
		return strings.ToLower(name)
	case unicode.IsLower(rune(code[1])):
		return name
	}
	return strings.ToUpper(name)
}

// parseDate is as lenient as Oracle: any punctuation matches any other, and
// the text may end before the model's time does.
func parseDate(a *Args) any {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var layouts, fields []string
	rest := strings.ToUpper(a.Text(0))
	for _, p := range splitModel(a) {
		rest = strings.TrimLeftFunc(rest, isMark)
		if p.code == "" || p.code == "FM" {
			rest = strings.TrimPrefix(rest, strings.ToUpper(strings.TrimFunc(p.written, isMark)))
			continue
		}
		if rest == "" && len(fields) >= len("YMD") {
			break
		}
		if p.layout == "" {
			return a.Fail("TO_DATE cannot read the format code %s", p.code)
		}
		size := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
		if p.number != nil {
			size = min(p.width, len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsDigit)))
		}
		layouts, fields, rest = append(layouts, p.layout), append(fields, rest[:size]), rest[size:]
	}
	date, err := time.Parse(strings.Join(layouts, "|"), strings.Join(fields, "|"))
	if err != nil || strings.TrimSpace(rest) != "" {
		return a.Fail("'%s' is not a date in the format '%s'", a.Text(0), a.Text(1))
	}
	return a.inCalendar(date)
}
