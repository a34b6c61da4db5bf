package netsuite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/reports"
	"nsx/internal/netsuite/rows"
	"nsx/internal/netsuite/tool"
	"nsx/internal/rawjson"
	"nsx/internal/results"
	"nsx/internal/table"
)

// read saves a result that holds no error as a table, if it is one. The guard sees to any other.
func read(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	save := saveRows
	switch request.Tool {
	case tool.Report:
		save = saveReport
	case tool.GetRecord:
		save = saveRecord
	}
	reply := guard.Reply{Outcome: string(table.Unknown)}
	for _, payload := range payloads(result) {
		summary, next, err := save(ctx, request, payload)
		switch {
		case errors.Is(err, table.ErrNotRows), errors.Is(err, reports.ErrNotReport):
			continue
		case errors.Is(err, table.ErrTooLarge):
			reply.Notes = []string{fmt.Sprintf("This result was not made a table: %v.", err)}
			return reply, nil
		case err != nil:
			return guard.Reply{}, err
		}
		reply, err = request.Show(ctx, result, payload, summary)
		reply.Next = next
		if reply.Replacement == nil && summary.Reading != "" {
			reply.Notes = slices.Insert(reply.Notes, 0, summary.Reading)
		}
		return reply, err
	}
	if slices.Contains([]string{tool.SuiteQL, tool.SavedSearch, tool.Report}, request.Tool) && !result.Truncated {
		reply.Notes = []string{"No rows could be read from this result, so its completeness is unknown and no total of it was checked."}
	}
	return reply, nil
}

// payloads returns the texts that may hold the rows: each block, longest first.
// Before them come all blocks together, in case one payload was split.
func payloads(result guard.Result) []string {
	blocks := slices.Clone(result.Blocks)
	slices.SortStableFunc(blocks, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	if len(blocks) > 1 {
		if whole := strings.Join(result.Blocks, ""); jsontext.Value(whole).IsValid(guard.Lenient()) {
			return []string{whole}
		}
	}
	return blocks
}

func saveRows(ctx context.Context, request *guard.Request, payload string) (summary results.Summary, next []guard.Next, err error) {
	work, isLaid := request.Anticipated().(groundwork)
	if !isLaid {
		work = layGroundwork(ctx, request)
	}
	account, cache := work.account, catalog.For(request)
	account.Dates.Order, account.Dates.Changed = cache.DateOrder(ctx)
	fetched, err := rows.Read(request.Call, payload, account)
	if err != nil {
		return summary, nil, err
	}
	args, _ := request.Args() // unreadable arguments give no title
	origin := request.Origin(cmp.Or(args.Text("description"), args.Text("searchId")))
	fetched.Doubts, summary = work.doubts, work.summary
	if request.Awaited {
		summary.Reading = ""
	}
	sent := request.Call
	sent.Input = request.Sent
	if series := rows.Series(sent); series != "" {
		summary.Result, summary.Table, err = request.Results().SavePage(ctx, results.PageDraft{
			Origin: origin, Series: series, Page: fetched.Page, Joiner: fetched,
			Context: rawjson.Encode(pageContext{Dates: account.Dates, Doubts: fetched.Doubts}),
			Use:     useOf(request.Call),
		})
	} else if summary.Table, err = fetched.Join([]results.Page{fetched.Page}); err == nil {
		summary.Result, err = request.Results().Save(ctx, results.Draft{Origin: origin, Table: summary.Table, Raw: payload})
	}
	if err != nil {
		return summary, nil, err
	}
	summary.IsTop = fetched.IsTop()
	return summary, nextPage(request, fetched.Rest), cache.LearnDateOrder(ctx, fetched.DateOrder)
}

func nextPage(request *guard.Request, args guard.Args) []guard.Next {
	if args == nil {
		return nil
	}
	return []guard.Next{{Step: guard.NextPage, Call: request.With(args), Why: "For the next page"}}
}

func saveRecord(ctx context.Context, request *guard.Request, payload string) (results.Summary, []guard.Next, error) {
	record, err := rows.Record(payload, accountFacts(ctx, request))
	if err != nil {
		return results.Summary{}, nil, err
	}
	args, _ := request.Args() // unreadable arguments give no title
	record.Doubts = append(record.Doubts, fieldsLeftOut(ctx, request, args, record)...)
	origin := request.Origin(args.Text("recordType") + " " + args.Text("recordId"))
	saved, err := request.Results().Save(ctx, results.Draft{Origin: origin, Table: record, Raw: payload})
	return results.Summary{Result: saved, Table: record}, nil, err
}
