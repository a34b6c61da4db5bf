package rows

import (
	"cmp"

	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/table"
)

// largestSlice is the most rows that a saved search returns at once.
const largestSlice = 1000

// search is a saved search. It has no count: a full slice is the only sign of more.
type search struct {
	args    guard.Args
	account Account
}

func (s search) place(e envelope) results.Page {
	start, _ := s.args.Int("range_start") // without one, the slice starts at 0
	page := results.Page{Start: max(start, 0), Rows: e.rows, Total: e.total}
	end, hasEnd := s.args.Int("range_end")
	switch asked := end - page.Start; {
	case e.rows == largestSlice && (!hasEnd || asked > largestSlice):
		page.Size = largestSlice
	case hasEnd && asked > 0 && e.rows <= asked:
		page.Size, page.Last = asked, e.rows < asked
	}
	return page
}

func (s search) describe(text *table.Table, quoted []bool) *table.Table {
	return s.account.byName(text, quoted, true)
}

func (search) selected([]string) []string { return nil }

func (search) dateStyle(_ int, name string) dateStyle { return styleByName(name) }

func (s search) judge(_ *table.Table, pages []results.Page, coverage *results.Coverage) guard.Args {
	next := coverage.Next
	if next < 0 {
		return nil
	}
	if coverage.Completeness == table.Unknown && next > 0 {
		coverage.Completeness = table.Partial
		coverage.Missing = table.Count(coverage.Rows, "row") + table.Agree(coverage.Rows, " fills", " fill") + " the slice, so there are probably more; a search does not say how many"
	}
	end := next + min(cmp.Or(pageBefore(pages, next).Size, largestSlice), largestSlice)
	for _, page := range pages {
		if page.Start > next && page.Rows > 0 {
			end = min(end, page.Start)
		}
	}
	return s.args.WithInt("range_start", next).WithInt("range_end", end)
}
