package netsuite

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
)

// withoutTable says what the role lacks for a table of the ledger, and how to
// do without it. It returns "" for a table that nsx knows no way round.
func withoutTable(ctx context.Context, cache catalog.Cache, table string) string {
	switch strings.ToLower(table) {
	case "accountingperiod":
		periods, _ := cache.Standing(ctx, catalog.Key{Section: catalog.Periods}) // unreadable counts as not cached
		said := periods.Limit + " Do without it: name a period by BUILTIN.DF(t.postingperiod), and filter by t.postingperiod."
		if periods.Due() {
			said += fmt.Sprintf(" To cache the periods that postings name, %s.", cache.HowToFetch(periods.Key))
		}
		if periods.Due() || periods.Cached() {
			said += fmt.Sprintf(" %s gives their ids.", cache.HowToLookUp(periods.Key))
		}
		return said + " Only the user can say which are closed."
	case "subsidiary":
		bases, _ := cache.Standing(ctx, catalog.Key{Section: catalog.BaseCurrencies}) // unreadable counts as not cached
		if bases.Limit == catalog.NoOneWorld {
			return bases.Limit + " Leave the subsidiary out of the query."
		}
		return fmt.Sprintf("%s Do without it: use tl.subsidiary, and BUILTIN.DF(tl.subsidiary) for its name. %s has the ids and the inferred currencies.",
			bases.Limit, cache.HowToLookUp(bases.Key))
	case "consolidatedexchangerate":
		return catalog.CannotRead(strings.ToLower(table), "") + " For consolidated figures, run a report on a consolidated view."
	}
	return ""
}

// planDenial words the denial of a query of the plan that was printed before the role's tables were known.
func planDenial(ctx context.Context, cache catalog.Cache, source catalog.Source, call guard.Call) string {
	standing, _ := cache.Standing(ctx, source.Key) // the cache has just been read
	said := strings.TrimSpace("This query was not run. " + standing.Limit)
	if !standing.Due() {
		return said + " Go on with the plan's next call."
	}
	return said + " " + anotherWay(source, call, standing.Call).Words(call)
}

// goRoundFault replaces the advice on a refused call of the plan, which is not
// the agent's to mend, with what the account lacks and the calls that get the rest.
func goRoundFault(ctx context.Context, request *guard.Request, source catalog.Source, fault faults.Fault, reply guard.Reply) guard.Reply {
	cache := catalog.For(request)
	instead, noted, _ := cache.Refused(ctx, source, fault) // if it is not noted, the usual advice stands
	if !noted {
		return reply
	}
	standing, _ := cache.Standing(ctx, source.Key) // it has just been read
	said := []string{fmt.Sprintf("The call failed with an error (%s) and returned no data. The cached %s are unchanged.", fault.Class, source.Noun())}
	if standing.Limit != "" {
		said = append(said, standing.Limit)
	}
	if instead == nil {
		said = append(said, "Do not retry: go on without them, and tell the user.")
	}
	reply.Notes = []string{strings.Join(said, " ")}
	for _, call := range instead {
		reply.Next = append(reply.Next, anotherWay(source, request.Call, call))
	}
	return reply
}

func anotherWay(source catalog.Source, failed, instead guard.Call) guard.Next {
	failed.Tool, failed.Input = instead.Tool, instead.Input
	return guard.Next{Step: guard.Refresh, Call: failed, Why: "For another way to the " + source.Noun()}
}
