package netsuite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// readAndLearn reads a result, and caches it too if it answers a catalog call.
func readAndLearn(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	reply, err := read(ctx, request, result)
	source, ok := catalog.SourceOf(request.Call)
	if err != nil {
		return reply, err
	}
	if !ok {
		doubtTables(ctx, request)
		return reply, nil
	}
	cache := catalog.For(request)
	learned, err := catalog.For(request).Learn(ctx, source, result)
	if err != nil {
		reply.Notes = append(reply.Notes, sayNotCached(source.Key, err, cache))
		return reply, nil
	}

	reply.Next = nil
	if learned.NextPage != nil {
		reply.Next = []guard.Next{{Step: guard.NextPage, Call: *learned.NextPage, Why: "For the rest"}}
	} else {
		reply.Outcome, reply.Rows = string(table.Complete), &learned.Count
	}
	return confirm(ctx, request, result, reply, sayCached(source.Key, learned, cache))
}

// confirm says what was cached: beside a small answer, or in place of a large one, which stays retrievable.
func confirm(ctx context.Context, request *guard.Request, result guard.Result, reply guard.Reply, said string) (guard.Reply, error) {
	large := request.IsLarge(result)
	if large && reply.ResultID == "" {
		saved, err := request.Results().Save(ctx, results.Draft{Origin: request.Origin(""), Raw: result.Text()})
		if err != nil {
			return guard.Reply{}, err
		}
		reply.ResultID = saved.ID
	}
	if reply.ResultID != "" {
		said += fmt.Sprintf(" This answer is saved (id %s).", reply.ResultID)
	}
	if !large {
		reply.Notes = []string{said}
		return reply, nil
	}
	// A summary comes first. Blocks after it are no part of the list, and stay.
	others := reply.Replacement[min(len(reply.Replacement), 1):]
	reply.Replacement, reply.Notes = append([]string{guard.Say(said)}, others...), nil
	return reply, nil
}

// doubtTables marks the list of tables stale if a query has run on one that it
// lacks. While the list is fresh, only an override gets such a query through.
func doubtTables(ctx context.Context, request *guard.Request) {
	if request.Tool != tool.SuiteQL || !bytes.Contains(bytes.ToLower(request.Input), []byte("nolint")) {
		return
	}
	args, _ := request.Args() // unreadable arguments name no table
	if slices.Contains(checkCall(ctx, request, args).Overridden, "table-not-visible") {
		_, _ = catalog.For(request).Doubt(ctx, catalog.Key{Section: catalog.Tables}) // the result matters more than the list
	}
}

func sayCached(key catalog.Key, learned catalog.Learned, cache catalog.Cache) string {
	switch {
	case learned.NextPage != nil:
		return fmt.Sprintf("This is a partial list of the %s. They are cached once every page has passed.", key.Noun())
	case learned.OtherAccount:
		return fmt.Sprintf("The connector is now signed in to another account, so the cache was emptied. %s gives the calls to fill it.", cache.HowToPlan())
	case key.Section == catalog.Session:
		return fmt.Sprintf("Cached the account's id and environment. %s shows them.", cache.HowToLookUp(key))
	case learned.Count == 0 && key.Section.PerSubject():
		return fmt.Sprintf("NetSuite lists no %s. That is normal for some, such as transaction: use it anyway, and do not ask again.", key.Noun())
	case learned.Count == 0:
		return fmt.Sprintf("Cached that the account has no %s.", key.Noun())
	}
	return fmt.Sprintf("Cached %s %s. Look them up with %s, and do not call this again.", humanize.Comma(int64(learned.Count)), key.Noun(), cache.HowToLookUp(key))
}

func sayNotCached(key catalog.Key, err error, cache catalog.Cache) string {
	said := fmt.Sprintf("This answer was not cached: %v. The cached %s are unchanged.", err, key.Noun())
	if rejection, ok := errors.AsType[*catalog.Rejection](err); ok && rejection.Shrinks {
		said += fmt.Sprintf(" A changed role looks like this. If the user confirms that the shrink is real, use %s and repeat the call.", cache.HowToClear(key))
	}
	return said
}

// learnFromFault lets an error correct the cache. The cache is only an aid
// here, so a fault of its own must not hide the advice on the error.
func learnFromFault(ctx context.Context, request *guard.Request, fault faults.Fault, reply guard.Reply) guard.Reply {
	cache := catalog.For(request)
	say := func(format string, args ...any) {
		if last := len(reply.Notes) - 1; last >= 0 {
			reply.Notes[last] += " " + fmt.Sprintf(format, args...)
		}
	}
	if source, ok := catalog.SourceOf(request.Call); ok {
		say("The cached %s are unchanged.", source.Noun())
		return goRoundFault(ctx, request, source, fault, reply)
	}
	if fault.Class == faults.HiddenTable && cache.TableRefused(ctx, fault.Subject) == nil {
		if way := withoutTable(ctx, cache, fault.Subject); way != "" {
			say("%s", way)
		}
	}
	if fault.Class == faults.SearchType {
		reply.Next = append(reply.Next, withSearchType(ctx, request)...)
	}
	if fault.Class != faults.BadField {
		return reply
	}
	for _, key := range doubtedFields(request, fault) {
		if wasFresh, _ := cache.Doubt(ctx, key); !wasFresh {
			continue
		}
		say("The cached %s are now marked stale.", key.Noun())
		if standing, _ := cache.Standing(ctx, key); standing.Due() {
			refresh := request.Call
			refresh.Tool, refresh.Input = standing.Call.Tool, standing.Call.Input
			reply.Next = append(reply.Next, guard.Next{Step: guard.Refresh, Call: refresh, Why: "To refresh them"})
		}
	}
	return reply
}

// withSearchType returns the retry of a saved search that turns out to need its type.
func withSearchType(ctx context.Context, request *guard.Request) []guard.Next {
	args, _ := request.Args()                                       // unreadable arguments name no search
	searches, _ := catalog.For(request).Load(ctx, catalog.Searches) // nor does an unreadable cache
	entry, _ := searches.Find(args.Text("searchId"))
	if entry.Type == "" || args.Has("type") {
		return nil
	}
	typed := args.WithText("type", strings.ReplaceAll(entry.Type, " ", ""))
	return []guard.Next{{Step: guard.Retry, Call: request.With(typed), Why: "The cache has its type"}}
}

// doubtedFields returns the lists that an unknown field casts doubt on: that
// of the table which the error names, or else of each that the field may be of.
func doubtedFields(request *guard.Request, fault faults.Fault) []catalog.Key {
	args, _ := request.Args() // unreadable arguments name no table
	switch {
	case request.Tool != tool.SuiteQL:
		return []catalog.Key{catalog.RecordFields.Of(args.Text("recordType"))}
	case fault.Table != "":
		return []catalog.Key{catalog.Fields.Of(fault.Table)}
	}
	var keys []catalog.Key
	for _, name := range tablesWithColumn(args.Text("sqlQuery"), fault.Subject) {
		keys = append(keys, catalog.Fields.Of(name))
	}
	return keys
}

// tablesWithColumn returns the table that a column of the query belongs to, or
// all of the query's tables where that cannot be told.
func tablesWithColumn(sql, identifier string) []string {
	tree, err := suiteql.Parse(sql)
	if err != nil {
		return nil
	}
	name := identifier[strings.LastIndex(identifier, ".")+1:]
	analysis := lineage.Analyze(tree)
	var tables []string
	suiteql.Walk(tree, func(node suiteql.Node) bool {
		if column, ok := node.(*suiteql.Column); ok && strings.EqualFold(column.Name.Name, strings.Trim(name, `"`)) {
			if owner := analysis.Base(column).Table(); owner != "" {
				tables = append(tables, owner)
			}
		}
		return true
	})
	if tables == nil {
		return analysis.Tables()
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}
