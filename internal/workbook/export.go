package workbook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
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
	book.Caption = coverCaption(book.Sheets)
	for i, s := range book.Sheets {
		s.Name = cmp.Or(s.Name, tabOf(s.caption, book.Sheets))
		book.Sheets[i] = s
		if s.Result.Caption.Tie != "" {
			book.Checks = append(book.Checks, s.tieCheck())
		}
	}
	book.Figures = headlineFigures(book)
	if len(sheets) == 1 {
		book.Title = book.Sheets[0].caption.Title
	}
	return book
}

// periodEnd opens the period of a balance.
const periodEnd = "end of "

// coverCaption names the sheets' companies and periods. A query has neither, so it counts only among its like.
func coverCaption(sheets []Sheet) results.Caption {
	const listed = 3
	scoped := slices.DeleteFunc(slices.Clone(sheets), func(s Sheet) bool { return strings.HasPrefix(s.caption.Period, readOn) })
	if len(scoped) == 0 {
		scoped = sheets
	}
	var entities, periods, currencies []string
	for _, s := range scoped {
		entities = table.AppendNew(entities, s.caption.Entity)
		periods = table.AppendNew(periods, strings.TrimPrefix(s.caption.Period, periodEnd))
	}
	for _, s := range sheets {
		currencies = table.AppendNew(currencies, s.caption.Currency)
	}
	caption := results.Caption{Entity: joined("; ", entities...), Period: joined("; ", periods...)}
	if len(entities) > listed {
		caption.Entity = "Several companies"
	}
	if len(periods) > listed {
		caption.Period = "Several periods"
	}
	if len(periods) == 1 {
		caption.State = scoped[0].caption.State
	}
	if len(currencies) == 1 {
		caption.Currency = currencies[0]
	}
	return caption
}

func (s Sheet) tieCheck() Check {
	check := Check{Name: "Agrees with NetSuite: " + s.Name, State: NotRun, Detail: "See the notes on its sheet."}
	switch s.Result.Caption.Tie {
	case results.Tied:
		check.State, check.Detail = Passed, ""
	case results.Differs:
		check.State = Failed
	}
	return check
}

// headlineFigures returns none where a label would not say which sheet a figure is from.
func headlineFigures(book Book) (figures []Figure) {
	for _, s := range book.Sheets {
		isCovered := s.caption.Entity == book.Caption.Entity && strings.TrimPrefix(s.caption.Period, periodEnd) == book.Caption.Period
		isNarrowed := strings.Contains(s.caption.Title, ", ")
		if !isCovered || isNarrowed {
			continue
		}
		for _, figure := range s.mainFigures() {
			at := slices.IndexFunc(figures, func(other Figure) bool { return other.Label == figure.Label })
			if at < 0 {
				figures = append(figures, figure)
			} else if figures[at] != figure {
				return nil
			}
		}
	}
	return figures
}

// mainFigures returns the totals of a statement that has one column of actual figures.
func (s Sheet) mainFigures() (figures []Figure) {
	t := s.Table
	amounts := cmp.Or(columnOf(t, "amount"), columnOf(t, "actual"), columnOf(t, "balance"), columnOf(t, "total"))
	if amounts == nil {
		return nil
	}
	for _, l := range outlined(s.Result.Outline) {
		if label := t.Columns[0].Text(l.row); l.look == sheet.Total && label != "Total" || label == "Total revenue" {
			figures = append(figures, Figure{Label: label, Amount: amounts.Text(l.row), Currency: s.caption.Currency})
		}
	}
	return figures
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
			return wholeWords(name + ", " + strings.TrimPrefix(own.Period, periodEnd))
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
