package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// query is SuiteQL of our own whose answer fills a section.
type query struct {
	// name is stored with refusals and lists.
	name    string
	section Section
	// tables must be visible to the role. The first has the optional columns.
	tables []string
	// head and tail are the text around the optional columns.
	head, tail string
	// optional are columns that an account may lack, the likeliest to exist first.
	optional []string
	parse    func(rows []row) ([]Entry, error)
}

// queries lists them all. Of several for one section, the first that the role can run is used.
func queries() []query {
	return []query{{
		name: "periods", section: Periods, tables: []string{"accountingperiod"}, parse: parsePeriods,
		head: "SELECT p.id, p.periodname, p.isyear, p.isquarter, p.isadjust, p.closed, " +
			"TO_CHAR(p.startdate,'YYYY-MM-DD') AS day_from, TO_CHAR(p.enddate,'YYYY-MM-DD') AS day_to",
		optional: []string{"p.parent", "p.alllocked", "p.aplocked", "p.arlocked", "p.payrolllocked"},
		tail:     "FROM accountingperiod p ORDER BY p.id",
	}, {
		name: "periods of transactions", section: Periods, tables: []string{"transaction"}, parse: inferPeriods,
		head: "SELECT t.postingperiod AS id, BUILTIN.DF(t.postingperiod) AS periodname, " +
			"TO_CHAR(MIN(t.trandate),'YYYY-MM-DD') AS day_from, TO_CHAR(MAX(t.trandate),'YYYY-MM-DD') AS day_to",
		tail: "FROM transaction t WHERE t.posting = 'T' AND t.postingperiod IS NOT NULL " +
			"GROUP BY t.postingperiod, BUILTIN.DF(t.postingperiod) ORDER BY t.postingperiod",
	}, {
		name: "periods with activity", section: Periods, tables: []string{"accountperiodactivity"}, parse: inferPeriods,
		head: "SELECT a.accountingperiod AS id, BUILTIN.DF(a.accountingperiod) AS periodname",
		tail: "FROM accountperiodactivity a GROUP BY a.accountingperiod, BUILTIN.DF(a.accountingperiod) ORDER BY a.accountingperiod",
	}, {
		name: "currencies", section: Currencies, tables: []string{"currency"}, parse: parseCurrencies,
		head: "SELECT c.id, c.name", optional: []string{"c.symbol"}, tail: "FROM currency c ORDER BY c.id",
	}, {
		name: "base currencies", section: BaseCurrencies, tables: []string{"subsidiary"}, parse: parseBaseCurrencies,
		head:     "SELECT s.id, s.parent, BUILTIN.DF(s.currency) AS currency_name",
		optional: []string{"s.name", "s.currency", "s.isinactive", "s.iselimination", "s.country"},
		tail:     "FROM subsidiary s ORDER BY s.id",
	}, {
		name: "currencies at par", section: BaseCurrencies, tables: []string{"transaction", "transactionline"}, parse: inferBaseCurrencies,
		head: "SELECT tl.subsidiary, BUILTIN.DF(t.currency) AS currency_name, COUNT(*) AS line_count",
		tail: "FROM transaction t JOIN transactionline tl ON tl.transaction = t.id " +
			"WHERE tl.mainline = 'T' AND t.exchangerate = 1 AND t.trandate >= SYSDATE - 90 " +
			"GROUP BY tl.subsidiary, BUILTIN.DF(t.currency) ORDER BY tl.subsidiary, BUILTIN.DF(t.currency)",
	}, {
		name: "approvals", section: Approvals, tables: []string{"transaction"}, parse: parseApprovals,
		head: "SELECT t.type, COUNT(t.approvalstatus) AS with_status",
		tail: "FROM transaction t WHERE t.trandate >= SYSDATE - 365 GROUP BY t.type ORDER BY t.type",
	}, {
		name: "book details", section: BookDetails, tables: []string{"accountingbook"}, parse: parseBooks,
		head:     "SELECT b.id, b.name AS book_name",
		optional: []string{"b.isprimary", "b.isadjustmentonly", "b.basebook"},
		tail:     "FROM accountingbook b ORDER BY b.id",
	}, {
		name: "accounts", section: Accounts, tables: []string{"account"}, parse: parseAccounts,
		head:     "SELECT a.id, a.fullname AS full_name, a.accttype",
		optional: []string{"a.acctnumber", "a.parent", "a.isinactive", "a.issummary", "a.sspecacct", "a.generalrate", "a.eliminate"},
		tail:     "FROM account a ORDER BY a.id",
	},
		segmentQuery(Departments, "department"), segmentQuery(Classes, "classification"), segmentQuery(Locations, "location"),
		{
			name: "budget categories", section: BudgetCategories, tables: []string{"budgetcategory"}, parse: parseBudgetCategories,
			head: "SELECT c.id, c.name AS category_name", optional: []string{"c.budgettype"}, tail: "FROM budgetcategory c ORDER BY c.id",
		}, {
			name: "categories of budgets", section: BudgetCategories, tables: []string{"budgets"}, parse: parseBudgetCategories,
			head: "SELECT b.category AS id, BUILTIN.DF(b.category) AS category_name",
			tail: "FROM budgets b WHERE b.category IS NOT NULL GROUP BY b.category, BUILTIN.DF(b.category) ORDER BY b.category",
		},
	}
}

func segmentQuery(section Section, table string) query {
	return query{
		name: string(section), section: section, tables: []string{table}, parse: parseSegments,
		head: "SELECT s.id, s.name AS own_name", optional: []string{"s.fullname", "s.isinactive", "s.parent"},
		tail: "FROM " + table + " s ORDER BY s.id",
	}
}

// queriesFor returns the queries that fill a section, the best first.
func queriesFor(section Section) []query {
	return slices.DeleteFunc(queries(), func(q query) bool { return q.section != section })
}

func (q query) sql() string {
	return strings.Join(append([]string{q.head}, q.optional...), ", ") + " " + q.tail
}

// columnName drops a column's qualifier and quotes.
func columnName(column string) string {
	return strings.ToLower(strings.Trim(column[strings.LastIndex(column, ".")+1:], `"`))
}

type headedQuery struct {
	query
	canonicalHead string
}

// withCanonicalHeads is worked out once, since every guarded query is compared with them all.
var withCanonicalHeads = sync.OnceValue(func() (all []headedQuery) {
	for _, own := range queries() {
		all = append(all, headedQuery{query: own, canonicalHead: canonical(own.head)})
	}
	return all
})

// ownQuery recognises one of ours, however it was laid out and whichever of
// its optional columns it has. The query that it returns has just those.
func ownQuery(sql string) (query, bool) {
	const longest = 2000
	if len(sql) > longest {
		return query{}, false
	}
	text := canonical(sql)
	for _, known := range withCanonicalHeads() {
		own := known.query
		rest, opens := strings.CutPrefix(text, known.canonicalHead)
		if !opens {
			continue
		}
		rest, closes := strings.CutSuffix(rest, canonical(own.tail))
		columns := strings.Split(rest, ",")
		isForeign := func(column string) bool { return !slices.Contains(own.optional, column) }
		if closes && columns[0] == "" && !slices.ContainsFunc(columns[1:], isForeign) {
			own.optional = columns[1:]
			return own, true
		}
	}
	return query{}, false
}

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

// row is a row of an answer, by lower-case column name. NetSuite leaves out what is NULL.
type row map[string]gjson.Result

func (r row) text(column string) string { return scalar(r[column]) }

// entry returns the row's entry, with those of these flags and attributes that the row has.
func (r row) entry(name string, flags []Flag, attributes ...string) Entry {
	entry := Entry{ID: r.text("id"), Name: name}
	for _, flag := range flags {
		if value, said := boolean(r[string(flag)]); said {
			entry.set(flag, value)
		}
	}
	for _, attribute := range attributes {
		entry.setAttribute(attribute, r.text(attribute))
	}
	return entry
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
