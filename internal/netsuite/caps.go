package netsuite

import (
	"fmt"
	"strings"

	"nsx/internal/config"
	"nsx/internal/guard"
)

// largestPage is the most rows that the connector puts on a page.
const largestPage = 1000

// capQuery asks for one page, since without pageIndex the connector sends them
// all. fetchFirst is the query's own limit on rows, or 0.
func capQuery(args guard.Args, settings config.Settings, fetchFirst int) guard.Decision {
	var added []string
	if !args.Has("pageSize") {
		size := pageSize.In(settings)
		if fetchFirst > 0 {
			size = min(fetchFirst, largestPage)
		}
		args = args.WithInt("pageSize", size)
		added = append(added, fmt.Sprint("pageSize ", size))
	}
	if !args.Has("pageIndex") {
		args = args.WithInt("pageIndex", 0)
		added = append(added, "pageIndex 0")
	}
	if added == nil {
		return guard.Decision{}
	}
	return guard.Decision{
		Input: args.JSON(),
		Notes: []string{fmt.Sprintf("Added %s.", strings.Join(added, " and "))},
	}
}

func capSearch(args guard.Args, settings config.Settings) guard.Decision {
	if args.Has("range_end") {
		return guard.Decision{}
	}
	start, _ := args.Int("range_start") // without one, the slice starts at 0
	end := max(start, 0) + searchRows.In(settings)
	return guard.Decision{
		Input: args.WithInt("range_end", end).JSON(),
		Notes: []string{fmt.Sprintf("Added range_end %d.", end)},
	}
}
