package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"nsx/internal/table"
)

// Coverage is how much of all its rows a set of pages holds.
type Coverage struct {
	Completeness table.Completeness
	Missing      string
	Doubts       []string
	// Rows counts each position once.
	Rows int
	// Next is the position of the first row to fetch, or -1.
	Next int
}

// Cover judges pages, which must be in the order that a [Joiner] gets them.
func Cover(pages []Page) Coverage {
	s := survey(pages)
	coverage := Coverage{Completeness: table.Partial, Doubts: s.doubts(), Rows: s.rows, Next: s.reached}
	if len(s.gaps) > 0 {
		coverage.Next = s.gaps[0][0]
	}
	switch total := s.total(); {
	case total > s.reached || total >= 0 && len(s.gaps) > 0:
		coverage.Missing = fmt.Sprintf("%s of %s, %s missing", comma(s.rows), table.Count(total, "row"), comma(max(total, s.reached)-s.rows))
	case len(s.gaps) > 0:
		coverage.Missing = table.Count(s.rows, "row") + " of an unknown number"
	case s.final.More && total < 0, s.final.Cut && total < 0:
		coverage.Missing = table.Count(s.rows, "row") + "; how many more there are is unknown"
	case total < 0 && !s.final.Last && s.rows == 0 && s.final.Start > 0:
		coverage.Completeness, coverage.Missing, coverage.Next = table.Unknown, "these rows are past the end", 0
	default:
		return s.whole(coverage)
	}
	if len(s.gaps) > 0 {
		coverage.Missing += "; " + s.gapWords()
	}
	if s.cut {
		coverage.Missing += "; the text was cut short on its way here"
	}
	return coverage
}

// whole judges pages that leave out no known row.
func (s pageSurvey) whole(coverage Coverage) Coverage {
	coverage.Completeness, coverage.Next = table.Unknown, -1
	switch total := s.total(); {
	case len(s.totals) > 1:
		coverage.Missing = "the data changed between pages"
	case total >= 0 && total < s.reached:
		coverage.Missing = fmt.Sprintf("%s came, but the source counts %s", table.Count(s.rows, "row"), comma(total))
	case s.final.More:
		coverage.Missing, coverage.Next = "the source counts no more rows, yet says that a page follows", s.reached
	case s.rows == 0:
		coverage.Completeness = table.Empty
	case total >= 0, s.final.Last:
		coverage.Completeness = table.Complete
	default:
		coverage.Missing = "the source gave no row count"
		if s.final.Size == s.final.Rows {
			coverage.Next = s.reached
		}
	}
	return coverage
}

type pageSurvey struct {
	rows, reached, repeated int
	gaps                    [][2]int
	totals                  []int
	cut                     bool
	// final is the page that says what comes after the last row.
	final Page
}

func survey(pages []Page) pageSurvey {
	s := pageSurvey{final: pages[0]}
	s.final.Last = s.final.Last && (s.final.Rows > 0 || s.final.Start == 0)
	for _, page := range pages {
		if page.Total != nil && (s.totals == nil || s.totals[len(s.totals)-1] != *page.Total) {
			s.totals = append(s.totals, *page.Total)
		}
		s.cut = s.cut || page.Cut
		if page.Rows == 0 && page.Start > s.reached {
			continue // past the end, which says nothing of where the end is
		}
		if page.Start > s.reached {
			s.gaps = append(s.gaps, [2]int{s.reached, page.Start})
		}
		// A short slice that began inside earlier rows still shows where the end is.
		if page.End() > s.reached || page.End() == s.reached && !s.final.Last {
			s.reached, s.final = page.End(), page
		}
		s.rows += page.Rows - page.Skip
		s.repeated += page.Skip
	}
	slices.Sort(s.totals)
	s.totals = slices.Compact(s.totals)
	return s
}

// total returns the largest count that any page gave, or -1.
func (s pageSurvey) total() int {
	switch {
	case len(s.totals) > 0:
		return slices.Max(s.totals)
	case s.final.Last && s.final.Rows > 0:
		return s.reached
	}
	return -1
}

func (s pageSurvey) doubts() []string {
	var doubts []string
	if len(s.totals) > 1 {
		doubts = append(doubts, fmt.Sprintf("The row count changed between pages (%s and %s), so rows may be repeated or skipped; fetch all pages again.",
			comma(s.totals[0]), comma(s.total())))
	}
	if s.repeated > 0 {
		doubts = append(doubts, fmt.Sprintf("Pages overlap by %s, kept once.", table.Count(s.repeated, "row")))
	}
	return doubts
}

func (s pageSurvey) gapWords() string {
	const listed = 3
	var ranges []string
	for _, gap := range s.gaps[:min(len(s.gaps), listed)] {
		ranges = append(ranges, comma(gap[0]+1)+" to "+comma(gap[1]))
	}
	if len(s.gaps) > listed {
		ranges = append(ranges, "more")
	}
	return "a gap at rows " + strings.Join(ranges, " and ")
}

func comma(number int) string { return humanize.Comma(int64(number)) }
