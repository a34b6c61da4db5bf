package results

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/table"
)

// layout is what the next page must know of a run. The newest result of the run
// holds it, so that a page reads one row of the index however many came before.
type layout struct {
	Stretches []stretch `json:"stretches"`
	Columns   []string  `json:"columns,omitzero"`
	// JoinedRows is the size of the last join since the run was short, and WasComplete is set if any had every row.
	JoinedRows  int  `json:"joined_rows,omitzero"`
	WasComplete bool `json:"was_complete,omitzero"`
	// RunFile says how much the run's file holds.
	RunFile extent `json:"run_file,omitzero"`
}

// stretch is Count pages that are alike, each beginning where the one before it ends.
type stretch struct {
	First Page `json:"first"`
	Count int  `json:"count"`
}

func (s stretch) page(index int) Page {
	page := s.First
	page.Start += index * page.Rows
	return page
}

func (l *layout) pages() (pages []Page) {
	for _, s := range l.Stretches {
		for index := range s.Count {
			pages = append(pages, s.page(index))
		}
	}
	return pages
}

// setPages takes pages in the order of their rows.
func (l *layout) setPages(pages []Page) {
	l.Stretches = nil
	for _, page := range pages {
		if last := len(l.Stretches) - 1; last >= 0 && l.Stretches[last].page(l.Stretches[last].Count).standsAs(page) {
			l.Stretches[last].Count++
		} else {
			l.Stretches = append(l.Stretches, stretch{First: page, Count: 1})
		}
	}
}

func (l *layout) addColumns(names []string) {
	for _, name := range names {
		l.Columns = append(l.Columns, strings.ToLower(name))
	}
	slices.Sort(l.Columns)
	l.Columns = slices.Compact(l.Columns)
}

// standsAs reports whether two pages have one place, and say the same of the whole.
func (p Page) standsAs(other Page) bool {
	sameTotal := p.Total == other.Total || p.Total != nil && other.Total != nil && *p.Total == *other.Total
	p.Total, p.Payload, p.Skip = other.Total, other.Payload, other.Skip
	return sameTotal && p == other
}

// isShort reports whether a run is small enough to be joined as each page comes.
func isShort(pages, rows int) bool {
	const firstPages, mostSmallPages, mostRows = 5, 20, 2000
	return pages <= firstPages || pages <= mostSmallPages && rows <= mostRows
}

// takesJoin decides whether the pages are joined now, and notes it if so. A join
// reads every page. So a run that is no longer short is joined only where it seems to
// end, and then only once it is complete or has doubled: the work stays linear.
func (l *layout) takesJoin(pages []Page, use Use) bool {
	coverage := Cover(pages)
	seemsToEnd := coverage.Next < 0 || use == ShownAsLast
	if len(pages) == 1 || isShort(len(pages), coverage.Rows) && (seemsToEnd || use != Unseen) {
		return true
	}
	isComplete := coverage.Completeness == table.Complete
	isFirstComplete := isComplete && !l.WasComplete
	if !seemsToEnd || !isFirstComplete && coverage.Rows < 2*l.JoinedRows {
		return false
	}
	l.JoinedRows, l.WasComplete = max(coverage.Rows, 1), l.WasComplete || isComplete
	return true
}

// inOrder sorts pages by position, and marks the rows that they repeat.
func inOrder(pages []Page) []Page {
	slices.SortFunc(pages, func(a, b Page) int { return cmp.Compare(a.Start, b.Start) })
	reached := 0
	for i, page := range pages {
		pages[i].Skip = min(max(reached-page.Start, 0), page.Rows)
		if page.Rows > 0 {
			reached = max(reached, page.End())
		}
	}
	return pages
}
