package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/lineage"
	"nsx/internal/results"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// The connector's limits on a query.
const (
	smallestPage = 5
	largestPage  = 1000
	mostPages    = 1000
	mostUnpaged  = 5000
	mostPaged    = 100_000
)

// shortestSafetyCap is the limit from which a query is taken to bound its answer, and not to ask for a ranking.
const shortestSafetyCap = 100

// query is a SuiteQL call. Its analysis is nil if nsx cannot read the query.
type query struct {
	args     guard.Args
	analysis *lineage.Analysis
	account  Account
	// isPaged is set if the connector sent one page, not all of them.
	isPaged bool
	// isTop is set if the rows are all those of a ranking that the query cuts short on purpose.
	isTop bool
	// key is the column of the rows' own ids, if the query shows one.
	key *table.Column
	// lineage is nil until the columns have been traced.
	origins []lineage.Column
	// formats is set if the query may write dates its own way, and formatted is their order, if known.
	formats   bool
	formatted table.DateOrder
}

func newQuery(args guard.Args, executed string, account Account) *query {
	q := &query{args: args, account: account}
	sql := cmp.Or(args.Text("sqlQuery"), executed)
	tree, err := suiteql.Parse(sql)
	if err != nil {
		q.formats = strings.Contains(strings.ToLower(sql), "to_char")
		return q
	}
	q.analysis = lineage.Analyze(tree)
	q.analysis.Directory = account.Directory
	q.formatted, q.formats = formattedOrder(tree)
	return q
}

// place believes the envelope over the arguments, since some versions ignore pageIndex.
func (q *query) place(e envelope) results.Page {
	page := results.Page{Rows: e.rows, Total: e.total, Size: e.pageSize}
	if asked, ok := q.args.Int("pageSize"); ok && (page.Size == 0 || page.Size > largestPage) {
		page.Size = min(asked, largestPage)
	}
	if page.Size > 0 {
		page.Size = min(max(page.Size, smallestPage), largestPage)
	}
	index, sent := q.args.Int("pageIndex")
	if e.pageIndex != nil {
		index = *e.pageIndex
	}
	isWhole := page.Size > 0 && e.rows > page.Size || e.pageIndex == nil && e.total != nil && e.rows == *e.total
	q.isPaged = !isWhole && (sent || e.pageIndex != nil)
	switch {
	case e.offset != nil:
		page.Start = *e.offset
	case q.isPaged:
		page.Start = max(index, 0) * cmp.Or(page.Size, max(e.rows, 1))
	}
	switch {
	case e.hasMore != nil:
		page.More, page.Last = *e.hasMore, !*e.hasMore
	case q.isPaged && e.pages > index+1:
		page.More = true
	case q.isPaged:
		page.Last = e.pageIndex != nil && (e.rows < page.Size || e.pages == index+1)
	}
	return page
}

func (q *query) judge(t *table.Table, pages []results.Page, coverage *results.Coverage) guard.Args {
	q.judgeJoin(t, pages, coverage)
	if coverage.Completeness == table.Partial {
		return q.rest(pages, coverage)
	}
	rows := coverage.Rows
	switch limit, limited := q.limit(); {
	case limited && rows == limit && rows > 0:
		q.isTop = coverage.Completeness == table.Complete && q.ranks(rows)
		coverage.Completeness = table.Partial
		coverage.Missing = fmt.Sprintf("the query's own limit stops it at %s, and how many more match is unknown; raise or drop the limit, or aggregate in SQL", table.Count(rows, "row"))
		return nil
	case rows == mostUnpaged && len(pages) == 1:
		coverage.Completeness = table.Partial
		coverage.Missing = "NetSuite stops a query without pages at 5,000 rows, and how many more match is unknown"
		return q.args.WithInt("pageSize", largestPage).WithInt("pageIndex", 0)
	case rows == mostPaged, len(pages) == mostPages && rows == mostPages*pages[0].Size:
		coverage.Completeness = table.Partial
		coverage.Missing = fmt.Sprintf("NetSuite stops at %s, and how many more match is unknown; narrow the query, or aggregate in SQL", table.Count(rows, "row"))
		return nil
	}
	return q.rest(pages, coverage)
}

// limit returns the query's own cap on rows, also one in a subquery that is all its FROM.
func (q *query) limit() (rows int, ok bool) {
	if q.analysis == nil {
		return 0, false
	}
	result := q.analysis.Root
	for range suiteql.MaxNesting {
		block := result.Branches[0]
		isOne := len(result.Branches) == 1
		if isOne && block.Aggregated() && len(block.GroupBy) == 0 {
			break // it has one row whatever the cap
		}
		if inner, capped := result.Cap(); capped && (!ok || inner < rows) {
			rows, ok = inner, true
		}
		if !isOne || block.Aggregated() || len(block.Relations) != 1 || block.Relations[0].Sub == nil {
			break
		}
		result = block.Relations[0].Sub
	}
	return rows, ok
}

// ranks reports whether the query asks for just this many rows, sorted by a figure.
// A long list, or one in the order of ids or names, is more likely capped to be safe.
func (q *query) ranks(rows int) bool {
	root := q.analysis.Root
	at := slices.IndexFunc(root.Tails, func(tail *suiteql.Query) bool { return tail.OrderBy != nil })
	if at < 0 || rows >= shortestSafetyCap || root.FetchFirst() != rows || len(root.Branches) > 1 {
		return false
	}
	key := root.Branches[0].ItemOr(root.Tails[at].OrderBy[0].X)
	return slices.ContainsFunc(q.analysis.Origins(key), func(o lineage.Origin) bool {
		return o.IsMoney() || o.Ops.Has(lineage.Summed|lineage.Counted|lineage.Averaged)
	})
}

// rest returns the arguments for the first page that is missing.
func (q *query) rest(pages []results.Page, coverage *results.Coverage) guard.Args {
	if coverage.Next < 0 {
		return nil
	}
	before := pageBefore(pages, coverage.Next)
	size := cmp.Or(before.Size, largestPage)
	index := coverage.Next / size
	switch {
	case index >= mostPages, coverage.Next >= mostPaged:
		coverage.Missing += "; NetSuite gives no further page, so narrow the query, or aggregate in SQL"
		return nil
	case !hasStart(pages, index*size):
	case before.Rows > smallestPage && before.Rows < size:
		// The same page again would come as short, so start over with smaller ones.
		size, index = max(before.Rows*3/4, smallestPage), 0
	default:
		coverage.Missing += "; select fewer columns, or aggregate in SQL"
		return nil
	}
	return q.args.WithInt("pageSize", size).WithInt("pageIndex", index)
}

// judgeJoin looks for signs that the order of the rows shifted between pages.
func (q *query) judgeJoin(t *table.Table, pages []results.Page, coverage *results.Coverage) {
	if len(pages) < 2 {
		return
	}
	repeats := 0
	switch {
	case q.key == nil:
	case t.Len() == coverage.Rows:
		repeats = repeatsAcross(t, pages)
	case coverage.Completeness == table.Complete:
		coverage.Completeness, coverage.Missing = table.Unknown, "its pages are checked for repeated rows when it is read"
	}
	if repeats > 0 {
		coverage.Doubts = append(coverage.Doubts, fmt.Sprintf(
			"Pages overlap: %s came on two of them, so others may have been skipped. Order by a unique column and fetch all pages again.", table.Count(repeats, "row")))
		if coverage.Completeness == table.Complete {
			coverage.Completeness, coverage.Missing = table.Unknown, "pages repeated rows"
		}
	} else if q.analysis != nil && !q.analysis.Root.Sorted() {
		coverage.Doubts = append(coverage.Doubts, "The query has no ORDER BY, so its pages may repeat or skip rows.")
	}
}

// repeatsAcross counts the rows that equal a row of an earlier page. It gives 0
// if a page repeats one of its own, since then equal rows are to be expected.
func repeatsAcross(t *table.Table, pages []results.Page) (repeats int) {
	firstPage := make(map[string]int, t.Len())
	row := 0
	for number, page := range pages {
		for end := min(row+page.Rows-page.Skip, t.Len()); row < end; row++ {
			var cells strings.Builder
			for _, c := range t.Columns {
				cells.WriteString(c.Text(row))
				cells.WriteByte(0)
			}
			switch first, seen := firstPage[cells.String()]; {
			case seen && first == number:
				return 0
			case seen:
				repeats++
			}
			firstPage[cells.String()] = number
		}
	}
	return repeats
}

func (q *query) describe(text *table.Table, quoted []bool) *table.Table {
	if q.analysis == nil {
		return guessedQuery(text, quoted, q.account)
	}
	origins := q.analysis.Columns(text.Names())
	if q.analysis.Exhausted() {
		return guessedQuery(text, quoted, q.account)
	}
	t := traced(text, quoted, origins, q.account)
	for i, c := range t.Columns {
		if c.Kind == table.Number {
			c.Meaning.Measure = measureOf(q.analysis, origins[i])
		}
	}
	if at := slices.IndexFunc(origins, isRowID); at >= 0 {
		q.key = t.Columns[at]
	}
	q.origins = origins
	return t
}

func (q *query) selected(received []string) []string {
	if q.analysis == nil {
		return nil
	}
	keys := q.analysis.Keys()
	hasOthers := slices.ContainsFunc(received, func(name string) bool { return !slices.Contains(keys, strings.ToLower(name)) })
	return slices.DeleteFunc(keys, func(key string) bool {
		// An expression without an alias may have come under another name than expr1.
		return key == "*" || hasOthers && strings.TrimRight(key, "0123456789") == "expr"
	})
}

// dateStyle goes by the table columns behind a column, so that an alias fools nothing.
func (q *query) dateStyle(column int, name string) dateStyle {
	if q.origins == nil || len(q.origins[column].Sources) == 0 {
		return dateStyle{isAccounts: q.origins == nil && !q.formats && styleByName(name).isAccounts}
	}
	for _, source := range q.origins[column].Sources {
		if q.formats && source.Ops.Has(lineage.Computed) {
			return dateStyle{order: q.formatted}
		}
		if !styleByName(source.Name).isAccounts {
			return dateStyle{}
		}
	}
	return dateStyle{isAccounts: true}
}

func isRowID(column lineage.Column) bool {
	return len(column.Sources) == 1 && column.Sources[0].Name == "id" && column.Sources[0].Ops&^lineage.Grouped == 0
}

// guessedQuery falls back on names, and takes every amount for one in its transaction's currency.
func guessedQuery(text *table.Table, quoted []bool, account Account) *table.Table {
	t := account.byName(text, quoted, true)
	for _, c := range t.Columns {
		if c.Meaning.Role == table.Money && len(c.Meaning.Checks) == 0 && !account.OneCurrency {
			c.Meaning.Checks = []table.Check{{Hazard: table.Currencies, Requery: requery(table.Currencies)}}
		}
	}
	t.Doubts = append(t.Doubts, "nsx could not trace this query, so it judged the columns by their names.")
	return t
}
