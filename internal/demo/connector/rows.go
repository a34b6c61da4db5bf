package connector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/demo/query"
	"nsx/internal/demo/report"
	"nsx/internal/demo/search"
)

// The connector's limits on paging.
const (
	minPageSize = 5
	maxPageSize = 1000
	maxPages    = 1000
	// maxUnpagedRows is where a query stops that was sent with neither pageSize nor pageIndex.
	maxUnpagedRows = 5000
	maxSlice       = 1000
)

type suiteQLArguments struct {
	Query       string `json:"sqlQuery"`
	Description string `json:"description"`
	PageSize    *int   `json:"pageSize"`
	PageIndex   *int   `json:"pageIndex"`
}

type suiteQLPayload struct {
	Method          string   `json:"method"`
	Description     string   `json:"description"`
	QueryExecuted   string   `json:"queryExecuted"`
	ResultCount     int      `json:"resultCount"`
	TotalResults    *int     `json:"totalResults,omitzero"`
	Data            []object `json:"data"`
	PageSize        int      `json:"pageSize"`
	PageIndex       *int     `json:"pageIndex,omitzero"`
	NumberOfPages   int      `json:"numberOfPages"`
	HasNextPage     *bool    `json:"hasNextPage,omitzero"`
	HasPreviousPage *bool    `json:"hasPreviousPage,omitzero"`
}

func (c *Connector) suiteQL(ctx context.Context, args suiteQLArguments) (any, error) {
	if args.Query == "" {
		return nil, required("sqlQuery")
	}
	if c.options.falsifies(paging) {
		args.PageIndex = nil
	}
	if args.PageIndex != nil && (*args.PageIndex < 0 || *args.PageIndex >= maxPages) {
		return nil, errors.New("Invalid pageIndex: " + fmt.Sprintf("Value must be from 0 to %d.", maxPages-1))
	}
	result, err := c.runQuery(ctx, args.Query)
	if err != nil {
		return nil, errors.New("Error executing SuiteQL query: " + err.Error())
	}
	size := min(max(*cmp.Or(args.PageSize, new(maxPageSize)), minPageSize), maxPageSize)
	total := min(len(result.Rows), size*maxPages, query.MaxRows)
	if args.PageSize == nil && args.PageIndex == nil {
		total = min(total, maxUnpagedRows)
	}
	payload := suiteQLPayload{
		Method: "custom_suiteql", Description: args.Description, QueryExecuted: args.Query,
		TotalResults: &total, PageSize: size, PageIndex: args.PageIndex, NumberOfPages: (total + size - 1) / size,
	}
	if c.options.falsifies(queryEnvelope) {
		payload.TotalResults = nil
	}
	rows, start, end := result.Rows[:total], 0, total
	if page := args.PageIndex; page != nil {
		start, end = *page*size, (*page+1)*size
		payload.HasNextPage, payload.HasPreviousPage = new(end < total), new(*page > 0)
		if c.options.UnstablePages && !result.Sorted && *page%2 == 1 {
			rows = slices.Concat(rows[min(1, total):], rows[:min(1, total)]) // as if the first row had come last
		}
	}
	for _, row := range objects(result.Columns, rows, start, end) {
		payload.Data = append(payload.Data, row.withoutNulls())
	}
	payload.ResultCount = len(payload.Data)
	return payload, nil
}

type listSearchesArguments struct {
	Query string `json:"query"`
}

func (c *Connector) listSearches(_ context.Context, args listSearchesArguments) (any, error) {
	return slices.DeleteFunc(search.List(c.Company()), func(s search.Search) bool {
		return !strings.Contains(strings.ToLower(s.Title), strings.ToLower(args.Query))
	}), nil
}

type searchArguments struct {
	SearchID string `json:"searchId"`
	Type     string `json:"type,omitzero"`
	Start    int    `json:"range_start,omitzero"`
	End      *int   `json:"range_end,omitzero"`
}

// runSearch reports an error as a payload that is one JSON string.
func (c *Connector) runSearch(_ context.Context, args searchArguments) (any, error) {
	failed := func(cause string) (any, error) {
		params, err := json.Marshal(args)
		return fmt.Sprintf("Error loading saved search with params %s. Error: %s", params, cause), err
	}
	searches := search.List(c.Company())
	at := slices.IndexFunc(searches, func(s search.Search) bool { return s.ID == args.SearchID })
	end := min(*cmp.Or(args.End, new(args.Start+maxSlice)), args.Start+maxSlice)
	switch {
	case args.SearchID == "":
		return nil, required("searchId")
	case at < 0:
		return failed("That search or mass update does not exist.")
	case searches[at].NeededType() != "" && !strings.EqualFold(args.Type, searches[at].NeededType()):
		return failed("Unable to determine record type for saved search id " + strings.TrimPrefix(args.SearchID, "customsearch"))
	case args.Start < 0 || end < args.Start:
		return failed("The range must start at 0 or later, and not end before it starts.")
	}
	labels, rows := searches[at].Run()
	return objects(labels, rows, args.Start, end), nil
}

func (c *Connector) runReport(_ context.Context, request report.Request) (any, error) {
	made, err := report.Run(c.options.alterReport(c.Company(), request))
	if err != nil || !c.options.falsifies(reportEnvelope) {
		return made, err
	}
	// The rows come as a list, and not under their numbers.
	return object{keys: []string{"reportData", "reportColumns", "title"}, values: []any{[]report.Row(made.Rows), made.Columns, made.Title}}, nil
}
