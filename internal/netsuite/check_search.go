package netsuite

import (
	"context"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
)

// checkSearch checks a call to a saved search, then caps it.
func checkSearch(ctx context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	in := inspect(ctx, request, args)
	in.respell("searchId", "type", "range_start", "range_end")
	if in.require("searchId", "a string") && in.wantText("searchId") {
		in.searchType(in.savedSearch())
	}
	in.searchRange()
	decision, err := in.decision()
	if decision.Verdict == guard.Deny {
		return decision, err
	}
	return decision.Then(capSearch(in.args, request.Settings)), err
}

// savedSearch returns the cached entry of the search that is called, if there is one.
func (in *inspection) savedSearch() catalog.Entry {
	const prefix = "customsearch"
	searches, id := in.section(catalog.Searches), in.text("searchId")
	// NetSuite also takes the bare number of a search that has no script id of its own.
	for _, spelling := range []string{id, prefix + id} {
		if entry, listed := searches.Find(spelling); listed {
			return entry
		}
	}
	_, isNumber := in.args.Int("searchId")
	if isNumber || !searches.Cached() {
		return catalog.Entry{}
	}
	if entry, named := searches.Named(id); named {
		in.repairText("searchId", entry.ID, "the tool takes the id, and only this search has that title")
		return entry
	}
	words := strings.TrimPrefix(strings.ToLower(id), prefix)
	in.warn("unknown-id", "searchId %s is not among the cached saved searches. %s If it is new, %s.", cite(id), in.suggest(searches, words), in.cache.HowToFetch(searches.Key))
	return catalog.Entry{}
}

func (in *inspection) searchType(entry catalog.Entry) {
	needed, given := catalog.SearchType(entry.Type), catalog.SearchType(in.text("type"))
	switch {
	case needed != "":
		in.repairText("type", needed, "NetSuite cannot run this search without its type")
	case given != "":
		in.repairText("type", given, "the tool spells it so")
	}
}

func (in *inspection) searchRange() {
	for _, name := range []string{"range_start", "range_end"} {
		if in.given(name) && !in.wantNumber(name) && in.args[name].Kind() != '0' {
			in.deny("argument-type", "%s must be a whole number.", name)
		}
	}
	start, _ := in.args.Int("range_start") // without one, the slice starts at 0
	switch end, hasEnd := in.args.Int("range_end"); {
	case hasEnd && end <= start:
		in.deny("search-range", "range_end is where the slice stops, not its length, so this one has no rows. Make it larger than range_start (%d).", start)
	case hasEnd && end-start > largestPage:
		in.warn("search-range", "NetSuite gives at most %d rows a slice. If that many come, more may exist.", largestPage)
	}
}
