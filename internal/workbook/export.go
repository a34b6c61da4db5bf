package workbook

import (
	"cmp"
	"strings"
	"time"

	"nsx/internal/results"
)

// Of returns a book of sheets that have only their results and tables, and perhaps a name.
// The rest comes from the results, and from their sources.
func Of(sheets []Sheet, sources []results.Result, now time.Time) Book {
	book := Book{Title: "Financial report", Made: now, Sources: sources}
	for _, s := range sheets {
		if s.Name != "" && s.Result.Caption.Title != "" {
			s.Result.Caption.Title = s.Name
		}
		s = s.captioned(sources)
		s.Chart = chartFor(s)
		book.Sheets = append(book.Sheets, s)
	}
	book.Caption = book.Sheets[0].caption
	for i, s := range book.Sheets {
		book.Caption = common(book.Caption, s.caption)
		book.Sheets[i].Name = cmp.Or(s.Name, tabOf(s.caption, book.Sheets))
	}
	if len(sheets) == 1 {
		book.Title = book.Sheets[0].caption.Title
	}
	return book
}

// common returns what two captions agree on. A period and its end count as one.
func common(a, b results.Caption) (both results.Caption) {
	if a.Entity == b.Entity {
		both.Entity = a.Entity
	}
	if period := strings.TrimPrefix(a.Period, "end of "); a.Period == b.Period {
		both.Period, both.State = a.Period, a.State
	} else if period == strings.TrimPrefix(b.Period, "end of ") {
		both.Period, both.State = period, a.State
	}
	if a.Currency == b.Currency {
		both.Currency = a.Currency
	}
	return both
}

// tabOf shortens a title, and adds what tells it from the same title on another sheet.
func tabOf(own results.Caption, sheets []Sheet) string {
	name := shortTitle(own.Title)
	for _, other := range sheets {
		switch c := other.caption; {
		case shortTitle(c.Title) != name:
		case c.Entity != own.Entity:
			return wholeWords(name + ", " + withoutSharedWords(own.Entity, c.Entity))
		case c.Period != own.Period:
			return wholeWords(name + ", " + strings.TrimPrefix(own.Period, "end of "))
		}
	}
	return wholeWords(name)
}

func shortTitle(title string) string {
	for _, detail := range []string{", ", " against "} {
		title, _, _ = strings.Cut(title, detail)
	}
	return strings.NewReplacer(": ", " - ", "A/R", "AR", "A/P", "AP", "/", "-").Replace(title)
}

// withoutSharedWords makes "Acme UK Ltd" beside "Acme Inc." into "UK Ltd".
func withoutSharedWords(name, other string) string {
	words, others := strings.Fields(name), strings.Fields(other)
	for len(words) > 1 && len(others) > 0 && words[0] == others[0] {
		words, others = words[1:], others[1:]
	}
	return strings.Join(words, " ")
}

func wholeWords(name string) string {
	const longest = 31
	for len([]rune(name)) > longest && strings.Contains(name, " ") {
		name = strings.TrimRight(name[:strings.LastIndex(name, " ")], " ,-")
	}
	return name
}
