package rules

import (
	"slices"
	"strconv"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var matchesNothing = Rule{
	Name: "matches-nothing", Action: Warn,
	Summary:  "A filter that no row can pass: a year or an account number used as an id, a name that no record has, tests that contradict each other, or a CASE for rows that WHERE has dropped",
	Effect:   "It matches no row, so the total is empty or lacks that part.",
	Advice:   "Look the id up, or join the table and test its number, name or dates.",
	Wrong:    "SELECT NVL(SUM(total), 0) AS budget FROM budgets WHERE subsidiary = 1 AND category = 1 AND year = 2026",
	Right:    "SELECT NVL(SUM(total), 0) AS budget FROM budgets WHERE subsidiary = 1 AND category = 1 AND year = 118",
	Evidence: accountFacts + " Without that, only a year is known to be no id.",

	check: func(p *pass) {
		for _, b := range p.Blocks {
			for _, x := range b.Exprs {
				p.checkNamedRecords(x)
				if between, ok := x.(*suiteql.Between); ok && !between.Not && p.isBackwards(between) {
					p.report(x, p.quote(x)+" ends before it starts.")
				}
			}
		}
		p.checkEmptySums()
		var checked []suiteql.Field
		for _, v := range p.figures() {
			key := v.Field
			if v.Table() != model.Transactions {
				key.Name = "" // only a header's amounts differ in the types that have them
			}
			if !p.hasReported() && !slices.Contains(checked, key) && p.verdict != Deny {
				checked = append(checked, key)
				p.checkEmptyFigure(v)
			}
		}
	},
}

func (p *pass) isBackwards(x *suiteql.Between) bool {
	last := p.DayOf(x.High)
	return !last.IsZero() && p.DayOf(x.Low).After(last)
}

// checkNamedRecords looks for the records that one test of equality names.
func (p *pass) checkNamedRecords(x suiteql.Expr) {
	var subject suiteql.Expr
	var values []suiteql.Expr
	switch x := x.(type) {
	case *suiteql.Compare:
		if side, op, other, ok := x.Facing(func(side suiteql.Expr) bool {
			return as[*suiteql.Column](side) != nil || as[*suiteql.Call](side) != nil
		}); ok && op == "=" {
			subject, values = side, []suiteql.Expr{other}
		}
	case *suiteql.In:
		subject, values = x.X, x.List
	}
	if len(values) == 0 || len(values) > maxFindings || p.full() || slices.ContainsFunc(values, func(v suiteql.Expr) bool { return literalText(v) == "" }) {
		return
	}
	f := p.Base(subject)
	list, column := model.Find(f.Table()).Reference(f.Name).To, "id"
	if f.Table() == model.Accounts && (f.Name == "acctnumber" || f.Name == "fullname") || f.Table() == model.Periods && f.Name == "periodname" {
		list, column = f.Table(), f.Name
	}
	date := p.DateTextOf(subject)
	var faults []string
	for _, value := range values {
		if !date.CanGive(literalText(value)) {
			faults = append(faults, p.quote(value)+" is not in the format "+table.Line(date.Format, quoteWidth))
		} else if fault := p.whyNoRecord(f, list, column, literalText(value)); fault != "" {
			faults = append(faults, p.quote(value)+" "+fault)
		}
	}
	// A spare value beside one that matches loses nothing.
	if len(faults) == len(values) {
		p.report(x, p.quote(x)+": "+faults[0]+".")
	}
}

func literalText(x suiteql.Expr) string {
	if negated := as[*suiteql.Unary](x); negated != nil && negated.Op == "-" && as[*suiteql.Literal](negated.X) != nil {
		return "-" + literalText(negated.X)
	}
	if literal := as[*suiteql.Literal](x); literal != nil {
		return literal.Value
	}
	return ""
}

func (p *pass) whyNoRecord(f suiteql.Field, list, column, value string) string {
	if list == "" || value == "" {
		return ""
	}
	var records []model.Record
	if p.Directory != nil {
		records = p.Directory.Records(list)
	}
	record := recordWith(records, column, value)
	year, _ := strconv.Atoi(value) // what is no number is no year
	isYear := list == model.Periods && column == "id" && year >= 1990 && year <= 2100
	switch isPosting := model.ValueOf(record, "isposting"); {
	case record == nil && isYear && (records != nil || f.Name == "year"):
		return "is a year, but the column holds the id of an accounting period"
	case record == nil && list == model.Accounts && column == "id" && recordWith(records, "acctnumber", value) != nil:
		return "is an account number, but the column holds the internal id, which is " + table.Line(model.ValueOf(recordWith(records, "acctnumber", value), "id"), quoteWidth)
	case list == model.Subsidiaries && value[0] == '-':
		return "is a consolidated view, which only reports take; no line is posted to it"
	case record == nil && len(records) > 0 && !slices.ContainsFunc(records, func(r model.Record) bool { _, known := r.Value(column); return !known }):
		return "is not the " + column + " of any " + list + " in the cache" + didYouMean(value, lineage.Pick{Records: records}.Values(column))
	case list != model.Periods || f.Table() == model.Periods:
	case f.Name == "year" && isPosting == "T":
		return "is a month, but the column holds the id of a fiscal year's period"
	case f.Name != "year" && isPosting == "F":
		return "is a quarter or year, and only the months under it are posting periods"
	}
	return ""
}

func recordWith(records []model.Record, column, value string) model.Record {
	for _, record := range records {
		if model.ValueOf(record, column) == value {
			return record
		}
	}
	return nil
}

// checkEmptyFigure looks for conditions that are each possible, and together leave a figure no rows.
func (p *pass) checkEmptyFigure(v figure) {
	o := v.Unconditional()
	if asked := v.rows.Types(o); mayContradict(v, asked) && len(v.rows.Pick(o, model.Types).Records) == 0 && !slices.ContainsFunc(asked, isUnknownType) && !p.isReported(p.Root.Query, &typeLiteralUnknown, &booleanLiteral) {
		first, _ := model.FindType(asked[0])
		p.report(v.at, p.quote(v.at)+choose(first.NeverPosts && v.rows.IsFiltered(o, "posting"),
			" asks for posting = 'T' on "+first.Code+", which is non-posting: orders never post. Drop that test.", " asks for a transaction that is of two types at once."))
	}
	if v.Table() == model.Transactions && len(v.rows.PickedTypes(o)) == 1 && isNullOn(v.Name, v.rows.PickedTypes(o)[0]) {
		p.report(v.at, p.quote(v.at)+" is NULL on "+v.rows.PickedTypes(o)[0].Code+". Read the lines of a journal, and foreignpaymentamountunused of a credit.")
	}
	if column := lineColumnOnMainLine(v); column != "" {
		p.report(v.at, p.quote(v.at)+" tests "+column+" on main lines, which stand for the whole document and have none. Test the other lines, with EXISTS.")
	}
	for _, list := range [...]string{model.Accounts, model.Periods, model.Departments, model.Classes, model.Locations} {
		if p.Directory == nil || p.hasReported() || p.isReported(p.Root.Query, &accttypeLiteral, &dateAsText, &joinKey) {
			break
		}
		if pick := v.rows.Pick(o, list); pick.Tested && len(pick.All) > 0 && len(pick.Records) == 0 && (list == model.Accounts || list == model.Periods || !v.rows.KeepsBlanks(o, list)) {
			p.report(v.at, "No "+list+" in the cache passes all the tests on "+p.quote(v.at)+"; check the spelling and letter case.")
		}
	}
	if v.Table() == model.Budgets || p.Directory == nil {
		return
	}
	if periods := v.rows.Pick(o, model.Periods); periods.Narrowed() && slices.Equal(periods.Values("isposting"), []string{"F"}) {
		p.report(v.at, p.quote(v.at)+" asks for a quarter or year as its posting period, and only the months under it take postings.")
	}
}

// lineColumnOnMainLine returns a column of item lines that filters fix on the main line of a sale or purchase, or "".
func lineColumnOnMainLine(v figure) string {
	line := v.rows.Line(v.Origin)
	if line == nil || !v.rows.OnlyMainLines(line) {
		return ""
	}
	types := v.rows.PickedTypes(v.Origin)
	if types == nil || slices.ContainsFunc(types, func(t *model.TransactionType) bool { return t.Lines == 0 }) {
		return ""
	}
	_, isPinned := v.rows.Pinned(line.Field("item"))
	isJoined := slices.ContainsFunc(v.rows.Tables, func(rel *suiteql.Relation) bool {
		return rel.Table == "item" && rel.LeftJoin == nil && v.rows.Matched(rel.Field("id"), line.Field("item"))
	})
	return choose(isPinned || isJoined, "item", "")
}

// mayContradict spares a query with one test of a posting type the work of trying it.
func mayContradict(v figure, asked []string) bool {
	if len(asked) == 0 {
		return false
	}
	first, _ := model.FindType(asked[0])
	return first.NeverPosts || len(v.rows.Filters(v.Unconditional(), tellsType)) > 1
}

func isUnknownType(code string) bool {
	_, known := model.FindType(code)
	return !known
}

func isNullOn(column string, t *model.TransactionType) bool {
	return t.Code == model.Journal && model.Totals.Has(column) || column == "foreignamountunpaid" && (t.Code == "CustCred" || t.Code == "VendCred" || t.NeverPosts)
}
