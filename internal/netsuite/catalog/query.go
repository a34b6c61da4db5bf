package catalog

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// query is SuiteQL of our own whose answer fills a section.
type query struct {
	name    string
	section Section
	// tables must be visible to the role.
	tables []string
	sql    string
	parse  func(rows []row) ([]Entry, error)
}

// row is a row of an answer, by lower-case column name.
type row map[string]gjson.Result

// queries lists them all. Of two for one section, the first that the role can run is used.
func queries() []query {
	return []query{{
		name: "periods", section: Periods, tables: []string{"accountingperiod"}, parse: parsePeriods,
		sql: "SELECT p.id, p.periodname, p.isyear, p.isquarter, p.isadjust, p.closed, " +
			"TO_CHAR(p.startdate,'YYYY-MM-DD') AS day_from, TO_CHAR(p.enddate,'YYYY-MM-DD') AS day_to " +
			"FROM accountingperiod p ORDER BY p.id",
	}, {
		name: "currencies", section: Currencies, tables: []string{"currency"}, parse: parseCurrencies,
		sql: "SELECT c.id, c.name FROM currency c ORDER BY c.id",
	}, {
		name: "base currencies", section: BaseCurrencies, tables: []string{"subsidiary"}, parse: parseBaseCurrencies,
		sql: "SELECT s.id, s.parent, BUILTIN.DF(s.currency) AS currency_name FROM subsidiary s ORDER BY s.id",
	}, {
		name: "currencies at par", section: BaseCurrencies, tables: []string{"transaction", "transactionline"}, parse: inferBaseCurrencies,
		sql: "SELECT tl.subsidiary, BUILTIN.DF(t.currency) AS currency_name, COUNT(*) AS line_count " +
			"FROM transaction t JOIN transactionline tl ON tl.transaction = t.id " +
			"WHERE tl.mainline = 'T' AND t.exchangerate = 1 AND t.trandate >= SYSDATE - 90 " +
			"GROUP BY tl.subsidiary, BUILTIN.DF(t.currency) ORDER BY tl.subsidiary, BUILTIN.DF(t.currency)",
	}, {
		name: "approvals", section: Approvals, tables: []string{"transaction"}, parse: parseApprovals,
		sql: "SELECT t.type, COUNT(t.approvalstatus) AS with_status FROM transaction t " +
			"WHERE t.trandate >= SYSDATE - 365 GROUP BY t.type ORDER BY t.type",
	}}
}

// ownQuery recognises one of ours, however it was laid out.
func ownQuery(sql string) (query, bool) {
	const longest = 2000
	if len(sql) > longest {
		return query{}, false
	}
	own, ok := queriesByText()[canonical(sql)]
	return own, ok
}

var queriesByText = sync.OnceValue(func() map[string]query {
	byText := map[string]query{}
	for _, own := range queries() {
		byText[canonical(own.sql)] = own
	}
	return byText
})

// IsOwnQuery reports whether the plan asks for this SuiteQL.
func IsOwnQuery(sql string) bool {
	_, own := ownQuery(sql)
	return own
}

// canonical drops a closing semicolon, and white space and letter case outside strings.
func canonical(sql string) string {
	parts := strings.Split(strings.TrimRight(sql, "; \t\r\n"), "'")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ToLower(strings.Join(strings.Fields(parts[i]), ""))
	}
	return strings.Join(parts, "'")
}

func parsePeriods(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		from, to := row["day_from"].Str, row["day_to"].Str
		closed, said := boolean(row["closed"])
		if !isDay(from) || !isDay(to) || !said && row["closed"].Type != gjson.Null {
			return nil, errShape
		}
		entry := Entry{ID: scalar(row["id"]), Name: scalar(row["periodname"]), Type: string(spanOf(row)), Detail: from + " " + to}
		entry.set(Closed, closed)
		entries = append(entries, entry)
	}
	return entries, nil
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func spanOf(period row) Span {
	is := func(column string) bool {
		truth, _ := boolean(period[column])
		return truth
	}
	switch {
	case is("isyear"):
		return Year
	case is("isquarter"):
		return Quarter
	case is("isadjust"):
		return Adjustment
	}
	return Month
}

func parseCurrencies(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entries = append(entries, Entry{ID: scalar(row["id"]), Name: row["name"].Str})
	}
	return entries, nil
}

// parseBaseCurrencies gives an entry for each subsidiary, named after its currency.
func parseBaseCurrencies(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entries = append(entries, Entry{ID: scalar(row["id"]), Name: row["currency_name"].Str, Detail: scalar(row["parent"])})
	}
	return entries, nil
}

// inferBaseCurrencies takes the currency that a subsidiary posts in at a rate
// of 1. A stray document at par is outvoted; a close vote leaves it unknown.
func inferBaseCurrencies(rows []row) ([]Entry, error) {
	const leastPercent = 95
	lines := map[string]int64{}
	for _, row := range rows {
		if !row["line_count"].Exists() {
			return nil, errShape
		}
		lines[scalar(row["subsidiary"])] += row["line_count"].Int()
	}
	var entries []Entry
	for _, row := range rows {
		id := scalar(row["subsidiary"])
		if id != "" && row["line_count"].Int()*100 >= lines[id]*leastPercent {
			entry := Entry{ID: id, Name: row["currency_name"].Str}
			entry.set(atPar, true)
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func parseApprovals(rows []row) ([]Entry, error) {
	if slices.ContainsFunc(rows, func(r row) bool { return r["with_status"].Type != gjson.Number }) {
		return nil, errShape
	}
	var entries []Entry
	for _, row := range rows {
		entry := Entry{ID: row["type"].Str}
		entry.set(Approved, row["with_status"].Int() > 0)
		entries = append(entries, entry)
	}
	return entries, nil
}
