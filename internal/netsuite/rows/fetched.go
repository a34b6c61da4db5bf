package rows

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/results"
	"nsx/internal/table"
)

// Fetched is the rows of one call, before they join those of earlier pages.
type Fetched struct {
	Page results.Page
	// Rest is the call's arguments for the next rows that are missing, or nil. Join and Latest set it.
	Rest guard.Args
	// Doubts are what was found wrong with the call itself. They stay with its table.
	Doubts []string
	// DateOrder is what the rows prove of the account's date format, if anything. Join and Latest set it.
	DateOrder table.DateOrder

	dates  DateFormat
	source source
	rows   *table.JSONRows
}

// source is what differs between the tools that give rows.
type source interface {
	place(e envelope) results.Page
	// selected names the columns that were asked for, as far as they are known.
	selected(received []string) []string
	// dateStyle is asked after describe.
	dateStyle(column int, name string) dateStyle
	// describe types the text columns and gives them their meaning.
	describe(text *table.Table, quoted []bool) *table.Table
	// judge corrects what counting the rows concluded, and returns the arguments for the next ones.
	// The table may hold only one of the pages.
	judge(t *table.Table, pages []results.Page, coverage *results.Coverage) guard.Args
}

// Read finds the rows in a payload. It returns [table.ErrNotRows] if it holds none.
func Read(call guard.Call, payload string, account Account) (*Fetched, error) {
	f := &Fetched{rows: &table.JSONRows{}, dates: account.Dates}
	e, err := readEnvelope(payload, f.rows, 0)
	if err != nil {
		return nil, err
	}
	args, _ := call.Args() // unreadable arguments count as none
	switch call.Tool {
	case tool.SuiteQL:
		f.source = newQuery(args, e.query, account)
	case tool.SavedSearch:
		f.source = search{args: args, account: account}
	default:
		f.source = listing{isStandard: tool.IsRead(call.Tool), account: account}
	}
	f.Page = f.source.place(e)
	f.Page.Payload = payload
	if e.cut || e.count != nil && *e.count > e.rows && (e.hasMore == nil || e.total != nil) {
		f.Page.Cut, f.Page.Last = true, false
	}
	return f, nil
}

// Series returns what all pages of one query or search share. It is "" for a call that has no pages.
func Series(call guard.Call) string {
	args, _ := call.Args() // unreadable arguments count as none
	switch call.Tool {
	case tool.SuiteQL:
		return strings.TrimSpace(args.Text("sqlQuery"))
	case tool.SavedSearch:
		return args.Text("searchId")
	}
	return ""
}

// IsTop reports, after Join, whether the table lacks only the rows below a ranking that the query asked for.
func (f *Fetched) IsTop() bool {
	q, isQuery := f.source.(*query)
	return isQuery && q.isTop
}

// Join makes one table of this call's page and the earlier ones.
// Cells are typed only once they are together, so a later page can settle a date's order.
func (f *Fetched) Join(pages []results.Page) (*table.Table, error) {
	all := f.rows
	if len(pages) > 1 {
		all = &table.JSONRows{}
		for _, page := range pages {
			if _, err := readEnvelope(page.Payload, all, page.Skip); err != nil && page.Skip < page.Rows {
				return nil, fmt.Errorf("cannot join its pages: %w", err)
			}
		}
	}
	return f.tableOf(all, pages), nil
}

// Latest returns this call's rows alone, with the completeness of all the pages.
func (f *Fetched) Latest(pages []results.Page) *table.Table { return f.tableOf(f.rows, pages) }

func (f *Fetched) tableOf(rows *table.JSONRows, pages []results.Page) *table.Table {
	text, quoted := withOmitted(rows, f.source)
	t := f.source.describe(text, quoted)
	f.DateOrder = f.dates.settleDates(t, text, func(column int) dateStyle { return f.source.dateStyle(column, t.Columns[column].Name) })
	coverage := results.Cover(pages)
	f.Rest = f.source.judge(t, pages, &coverage)
	t.Completeness, t.Missing, t.Doubts = coverage.Completeness, coverage.Missing, slices.Concat(coverage.Doubts, t.Doubts, f.Doubts)
	return t
}

// withOmitted returns the rows as text, and after their columns a blank one for each
// that was selected but is null in every row: the connector leaves those keys out.
func withOmitted(all *table.JSONRows, from source) (text *table.Table, quoted []bool) {
	text, quoted = all.Table()
	selected := from.selected(text.Names())
	columns, present := text.Columns, map[string]bool{}
	for _, c := range columns {
		present[strings.ToLower(c.Name)] = true
	}
	if len(columns) == 0 && all.Len() > 0 && len(selected) == 0 {
		selected = []string{"(no values)"}
	}
	var blanks table.Builder
	for _, name := range selected {
		if !present[strings.ToLower(name)] {
			present[strings.ToLower(name)] = true
			blanks.Pad(all.Len())
			columns, quoted = append(columns, blanks.Build(name, table.Text)), append(quoted, false)
		}
	}
	return table.New(columns...), quoted
}

// pageBefore returns the page whose size the page at a position should have.
func pageBefore(pages []results.Page, position int) results.Page {
	before := pages[0]
	for _, page := range pages {
		if page.Start < position {
			before = page
		}
	}
	return before
}

func hasStart(pages []results.Page, start int) bool {
	return slices.ContainsFunc(pages, func(page results.Page) bool { return page.Start == start })
}

// listing is the rows of a tool that takes no page: a standard list, or an account's own tool.
type listing struct {
	isStandard bool
	account    Account
}

func (l listing) place(e envelope) results.Page {
	more := e.hasMore != nil && *e.hasMore
	return results.Page{Start: orZero(e.offset), Rows: e.rows, Total: e.total, More: more, Last: !more && (l.isStandard || e.hasMore != nil)}
}

func (l listing) describe(text *table.Table, quoted []bool) *table.Table {
	return l.account.byName(text, quoted, false)
}

func (listing) selected([]string) []string { return nil }

// dateStyle trusts no tool of the account's own, which writes dates as its author chose.
func (l listing) dateStyle(_ int, name string) dateStyle {
	return dateStyle{isAccounts: l.isStandard && styleByName(name).isAccounts}
}

func (listing) judge(*table.Table, []results.Page, *results.Coverage) guard.Args { return nil }
