package workbook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nsx/internal/results"
	"nsx/internal/table"
)

// captioned returns the sheet with its caption. A derived result has that of the one result that it was made from.
func (s Sheet) captioned(sources []results.Result) Sheet {
	origin := s.Result
	for range sources {
		at := slices.IndexFunc(sources, func(r results.Result) bool { return slices.Equal(origin.Sources, []string{r.ID}) })
		if origin.Caption.Title != "" || at < 0 {
			break
		}
		origin = sources[at]
	}
	s.caption, s.mayTotal = origin.Caption, origin.Caption.Title == ""
	if s.Table == nil {
		s.caption.Title = s.Name
		return s
	}
	if s.caption.Title == "" {
		s.caption = describe(origin)
	}
	s.caption.Entity = cmp.Or(s.caption.Entity, joined(" ", origin.Scope.Connector, origin.Scope.AccountID))
	if origin.ID != s.Result.ID {
		s.caption.Title += " (extract)"
	}
	if s.Result.Caption.Title == "" {
		s.caption.Title = cmp.Or(s.Name, s.caption.Title)
	}
	if currency, isOne := currencyIn(s.Table); !isOne {
		s.caption.Currency = "several currencies"
	} else if strings.ContainsFunc(currency, isLetter) {
		s.caption.Currency = cmp.Or(s.caption.Currency, currency)
	}
	return s
}

// isLetter tells a currency's name from its internal id.
func isLetter(r rune) bool { return r > '9' }

// readOn opens the period of rows that state none.
const readOn = "as read on "

// describe captions a report, a query or a file.
func describe(r results.Result) results.Caption {
	const longest = 120
	stated := func(text string) string {
		if text == "not stated" || text == "none chosen" {
			return ""
		}
		text, _, _ = strings.Cut(text, " (id ")
		return text
	}
	c := results.Caption{
		Title:    capital(table.Line(cmp.Or(r.Title, "Query result"), longest)),
		Entity:   stated(r.Covers.Subsidiary),
		Period:   cmp.Or(withDaysInWords(stated(r.Covers.Dates)), readOn+r.Time.UTC().Format(dayLayout)),
		Currency: stated(r.Covers.Currency),
	}
	if len(r.Sources) > 0 {
		c.Title = "Analysis" // its own title names ids
	}
	return c
}

const dayLayout = "2 Jan 2006"

func withDaysInWords(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if day, err := time.Parse(time.DateOnly, word); err == nil {
			words[i] = day.Format(dayLayout)
		}
	}
	return strings.Join(words, " ")
}
