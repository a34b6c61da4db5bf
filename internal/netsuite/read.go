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
	"nsx/internal/netsuite/reports"
	"nsx/internal/netsuite/rows"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
	"nsx/internal/table"
)

// read saves a result that holds no error as a table, if it is one. The guard sees to any other.
func read(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reading, error) {
	save := saveRows
	switch request.Tool {
	case tool.Report:
		save = saveReport
	case tool.GetRecord:
		save = saveRecord
	}
	reading := guard.Reading{Outcome: string(table.Unknown)}
	for _, payload := range payloads(result) {
		showing, next, err := save(ctx, request, payload)
		switch {
		case errors.Is(err, table.ErrNotRows), errors.Is(err, reports.ErrNotReport):
			continue
		case errors.Is(err, table.ErrTooLarge):
			reading.Notes = []string{fmt.Sprintf("This result was not made a table: %v.", err)}
			return reading, nil
		case err != nil:
			return guard.Reading{}, err
		}
		reading, err = request.Show(ctx, result, payload, showing)
		reading.Next = next
		return reading, err
	}
	if slices.Contains([]string{tool.SuiteQL, tool.SavedSearch, tool.Report}, request.Tool) && !result.Truncated {
		reading.Notes = []string{"No rows could be read from this result, so its completeness is unknown and no total of it was checked."}
	}
	return reading, nil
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

func saveRows(ctx context.Context, request *guard.Request, payload string) (showing results.Showing, next []guard.Next, err error) {
	account := accountFacts(ctx, request)
	account.Dates = dateFormat(ctx, request)
	fetched, err := rows.Read(request.Call, payload, account)
	if err != nil {
		return showing, nil, err
	}
	args, _ := request.Args() // unreadable arguments give no title
	origin := request.Origin(cmp.Or(args.Text("description"), args.Text("searchId")))
	if request.Tool == tool.SuiteQL && args.Has("sqlQuery") {
		fetched.Doubts = checkCall(ctx, request, args).Doubts()
	}
	sent := request.Call
	sent.Input = request.Sent
	if series := rows.Series(sent); series != "" {
		showing.Result, showing.Table, err = request.Shelf().SavePage(ctx, origin, series, fetched.Page, fetched.Join)
	} else if showing.Table, err = fetched.Join([]results.Page{fetched.Page}); err == nil {
		showing.Result, err = request.Shelf().Save(ctx, results.Draft{Origin: origin, Table: showing.Table, Raw: payload})
	}
	if err != nil {
		return showing, nil, err
	}
	if fetched.Rest != nil {
		next = []guard.Next{{Step: guard.NextPage, Call: request.With(fetched.Rest), Why: "For the next page"}}
	}
	return showing, next, learnDateOrder(ctx, request, account.Dates, fetched.DateOrder)
}

func saveRecord(ctx context.Context, request *guard.Request, payload string) (results.Showing, []guard.Next, error) {
	record, err := rows.Record(payload, accountFacts(ctx, request))
	if err != nil {
		return results.Showing{}, nil, err
	}
	args, _ := request.Args() // unreadable arguments give no title
	record.Doubts = append(record.Doubts, fieldsLeftOut(ctx, request, args, record)...)
	origin := request.Origin(args.Text("recordType") + " " + args.Text("recordId"))
	saved, err := request.Shelf().Save(ctx, results.Draft{Origin: origin, Table: record, Raw: payload})
	return results.Showing{Result: saved, Table: record}, nil, err
}
