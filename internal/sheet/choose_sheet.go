package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/table"
)

// chooseSheet reads the sheet that was asked for, or the only one with a table.
// A single column is taken for notes where another sheet has more.
func chooseSheet(names []string, wanted string, isVisible func(at int) bool, read func(at int) (grid, error)) (grid, error) {
	const listed = 20
	if wanted != "" {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(tidy(name), tidy(wanted)) }); at >= 0 {
			return read(at)
		}
		if place, err := strconv.Atoi(wanted); err == nil && place >= 1 && place <= len(names) {
			return read(place - 1)
		}
		return grid{}, fmt.Errorf("there is no sheet %s; give --sheet one of: %s", table.Quote(wanted, valueWidth), table.List(names, listed))
	}
	var chosen grid
	var chosenErr error
	var candidates []string
	bestRank := 1
	for at, name := range names {
		if !isVisible(at) || name == aboutSheet {
			continue
		}
		found, err := read(at)
		rank := min(len(found.rows), 1)
		if err != nil || slices.ContainsFunc(found.rows, func(r row) bool { return r.filled() > 1 }) {
			rank = 2
		}
		if rank > bestRank {
			bestRank, candidates = rank, nil
		}
		if rank == bestRank {
			chosen, chosenErr, candidates = found, err, append(candidates, name)
		}
	}
	switch {
	case len(candidates) == 0:
		return grid{}, errors.New("the workbook has no visible sheet with data; export it again")
	case len(candidates) > 1:
		return grid{}, fmt.Errorf("the workbook has several sheets with data; pick one with --sheet: %s", table.List(candidates, listed))
	case len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == aboutSheet })) > 1:
		chosen.notes = []string{fmt.Sprintf("Read the sheet %s, the only visible one with a table; --sheet picks another.", table.Quote(candidates[0], valueWidth))}
	}
	return chosen, chosenErr
}
