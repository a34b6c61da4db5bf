package netsuite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/reports"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
	"nsx/internal/table"
)

func saveReport(ctx context.Context, request *guard.Request, payload string) (results.Summary, []guard.Next, error) {
	// Reports of two subsidiaries or books must not be added up once they are stacked.
	args, _ := request.Args() // unreadable arguments pin nothing
	report, err := reports.Flatten(payload,
		table.Check{Hazard: table.Subsidiaries, Pinned: cmp.Or(args.Text("subsidiaryId"), "default")},
		table.Check{Hazard: table.Books, Pinned: cmp.Or(args.Text("book"), "1")})
	if err != nil {
		return results.Summary{}, nil, err
	}
	cache := catalog.For(request)
	subsidiaries, _ := cache.Subsidiaries(ctx) // without the cache, a subsidiary goes by its id
	if id := args.Text("subsidiaryId"); strings.HasPrefix(id, "-") && !report.HasFigures {
		report.Table.Doubts = append(report.Table.Doubts, otherViews(id, subsidiaries))
	}
	subsidiary := catalog.Subsidiary{ID: args.Text("subsidiaryId")}
	if at := slices.IndexFunc(subsidiaries, func(s catalog.Subsidiary) bool { return s.ID == subsidiary.ID }); at >= 0 {
		subsidiary = subsidiaries[at]
	}
	origin := request.Origin(report.Title)
	origin.Covers = results.Covers{
		Subsidiary: subsidiaryLabel(subsidiary),
		Dates:      reportDates(ctx, cache, args),
		Currency:   cmp.Or(withAside(baseCurrency(ctx, cache, args, subsidiary), report.Currency), "not stated"),
	}
	saved, err := request.Results().Save(ctx, results.Draft{Origin: origin, Table: report.Table, Raw: payload})
	return results.Summary{Result: saved, Table: report.Table, Outline: report.Outline, Legend: report.Legend}, nil, err
}

// withAside returns "EUR (€)", or whichever of the two there is.
func withAside(text, aside string) string {
	if text == "" || aside == "" || text == aside {
		return cmp.Or(text, aside)
	}
	return text + " (" + aside + ")"
}

func subsidiaryLabel(s catalog.Subsidiary) string {
	if s.ID == "" {
		return "none chosen"
	}
	return withAside(s.Name, "id "+s.ID)
}

func reportDates(ctx context.Context, cache catalog.Cache, args guard.Args) string {
	list, _ := cache.Load(ctx, catalog.Reports) // without the cache, the arguments decide
	listed, _ := list.Find(args.Text("reportId"))
	from, to := args.Text("dateFrom"), args.Text("dateTo")
	switch {
	case to == "":
		return "not stated"
	case from == "", listed.Is(catalog.AsOf) && args.Text("range") == "":
		return "as of " + to
	}
	return from + " to " + to
}

// baseCurrency returns the currency of a report's figures, or "" if the cache does not know it.
func baseCurrency(ctx context.Context, cache catalog.Cache, args guard.Args, s catalog.Subsidiary) string {
	if currencies, err := cache.Load(ctx, catalog.Currencies); err == nil && currencies.Count == 1 {
		return currencies.Entries()[0].Name
	}
	if book := args.Text("book"); book != "" && book != "1" {
		return "" // a secondary book can have another base currency
	}
	return s.Currency
}

// otherViews advises on a consolidated view without figures: of several views, one can be an empty shell.
func otherViews(id string, subsidiaries []catalog.Subsidiary) string {
	const listed = 4
	said := fmt.Sprintf("The consolidated view %s gave no figures, which need not mean that there are none.", table.Cell(id, citedWidth))
	var others []string
	for _, s := range subsidiaries {
		if s.Kind == catalog.Consolidated && s.ID != id {
			others = append(others, withAside(s.ID, s.Name))
		}
	}
	switch {
	case others != nil:
		return fmt.Sprintf("%s Run the report with another view as subsidiaryId: %s.", said, table.List(others, listed))
	case subsidiaries != nil:
		return said + " No other view is cached, so run the report for each subsidiary."
	}
	return fmt.Sprintf("%s Call %s, and try each other negative id.", said, tool.Subsidiaries)
}
