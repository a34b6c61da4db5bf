package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var misnamedTotal = Rule{
	Name: "misnamed-total", Action: Warn,
	Summary:  "A total whose name says one thing while it measures another: a movement named balance, full totals named unpaid, equity without profit, negative sales or another currency",
	Effect:   "Whoever reads the name takes it for another figure.",
	Advice:   "Change the query to give that figure, or name the column for what it is.",
	Wrong:    "SELECT SUM(foreigntotal) AS outstanding FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND foreignamountunpaid > 0",
	Right:    "SELECT SUM(foreignamountunpaid) AS outstanding FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND foreignamountunpaid > 0",
	Evidence: dataModel,

	check: func(p *pass) {
		// A query with one of these faults is about to be rewritten.
		if p.verdict == Deny || p.isReported(p.Root.Query, &amountSign, &snapshotWithCutoff) {
			return
		}
		b := p.Root.Branches[0]
		for _, item := range b.Items {
			if item.Alias.Name == "" || p.hasReported() || as[*suiteql.Column](item.X) != nil && b.Aggregated() {
				continue
			}
			if fault := p.nameFault(b, item); fault != "" {
				p.report(item.X, p.quote(item.Alias)+" "+fault+".")
			}
		}
	},
}

// movementWords in a column's name say that it is meant as a change.
var movementWords = []string{"mov", "mvmt", "chang", "chg", "activ", "flow", "ytd", "mtd", "qtd", "delta", "period", "diff", "increase"}

// says reports whether a name holds one of some words.
func says(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// claim is what some words in a total's name say of it.
type claim struct {
	words, unless []string
	// fault says how the total differs from that, or gives "".
	fault func(p *pass, v value, name string) string
}

var (
	owedWords   = []string{"owed", "owing", "outstanding", "unpaid", "balance", "receivable", "payable", "due"}
	storedWords = []string{"neg", "raw", "sign", "stored", "credit", "debit"}
)

var claims = [...]claim{
	{owedWords, []string{"gross", "orig", "face", "invoiced", "billed"}, fullTotalFault},
	{[]string{"balance", "closing", "ending", "on_hand", "owed", "outstanding"}, movementWords, movementFault},
	{[]string{"overdue", "past_due", "pastdue"}, nil, dueDateFault},
	{[]string{"equity"}, movementWords, equityFault},
	{[]string{"revenue", "sales", "sold", "units", "profit", "income"}, storedWords, negativeFault},
	{[]string{"net_income", "net_profit", "netincome", "net_result"}, []string{"before", "oper"}, netIncomeFault},
	{[]string{"net_"}, []string{"debit", "credit"}, oneSideFault},
	{[]string{"ytd", "qtd", "mtd"}, nil, noFirstDayFault},
	{[]string{"usd", "eur", "gbp", "cad", "aud", "jpy"}, nil, currencyFault},
}

func (p *pass) nameFault(b *suiteql.Block, item *suiteql.Item) string {
	var total value
	for i := range claims {
		c := &claims[i]
		if !says(item.Alias.Name, c.words...) || says(item.Alias.Name, c.unless...) {
			continue
		}
		if total.rows == nil {
			total = p.soleTotal(b, item.X)
		}
		if total.rows == nil {
			return ""
		}
		if fault := c.fault(p, total, item.Alias.Name); fault != "" {
			return fault
		}
	}
	return ""
}

// soleTotal returns the one column that x sums, at whatever rate. It is zero if x is made of more.
func (p *pass) soleTotal(b *suiteql.Block, x suiteql.Expr) value {
	origins := slices.DeleteFunc(p.Origins(x), func(o lineage.Origin) bool { return model.IsExchangeRate(o.Table(), o.Name) })
	if len(origins) != 1 || origins[0].Relation == nil || !origins[0].Ops.Has(lineage.Summed) || origins[0].Ops.Has(lineage.Windowed|lineage.Counted|lineage.Divisor) {
		return value{}
	}
	return value{origins[0], p.RowsOf(b, origins[0])}
}

func fullTotalFault(_ *pass, v value, _ string) string {
	isFull := v.Table() == model.Transactions && model.Totals.Has(v.Name) && v.rows.ReadsToday(v.Origin)
	return choose(isFull && !slices.ContainsFunc(v.rows.PickedTypes(v.Origin), func(t *model.TransactionType) bool { return t.NeverPosts }),
		"adds the full totals of open documents, even those partly paid; what is left to pay is foreignamountunpaid", "")
}

func movementFault(_ *pass, v value, _ string) string {
	return choose(v.Meaning().Sign == model.CreditsNegative && v.isMovement(), "is the movement in the dates picked, without the opening balance; a balance has no first date", "")
}

func dueDateFault(p *pass, v value, name string) string {
	isDueDate := func(f suiteql.Field) bool { return f.Name == "duedate" }
	if !says(name, "not", "non") && slices.ContainsFunc(v.rows.Filters(v.Origin, isDueDate), p.keepsLaterDueDates) {
		return "subtracts the dates the wrong way round, so it keeps what is not yet due; days overdue are the day less the due date"
	}
	for _, c := range each[*suiteql.Column](p) {
		if says(c.Name.Name, "due", "cust") {
			return ""
		}
	}
	return choose(v.IsSnapshot(), "never tests the due date, so it includes what is not yet due", "")
}

// keepsLaterDueDates recognises duedate - day > n, for an n of 0 or more.
func (p *pass) keepsLaterDueDates(filter lineage.Filter) bool {
	test := as[*suiteql.Compare](filter.X)
	if test == nil || filter.Failed || len(filter.Fields) != 1 {
		return false
	}
	side, op, other, ok := test.Facing(func(side suiteql.Expr) bool { return as[*suiteql.Arith](side) != nil })
	if n, isNumber := suiteql.NumberOf(other); !ok || !isNumber || n < 0 || op != ">" && op != ">=" {
		return false
	}
	days := as[*suiteql.Arith](side)
	return len(days.Terms) == 2 && days.Ops[0] == "-" && p.Base(days.Terms[0]).Name == "duedate"
}

func equityFault(p *pass, v value, _ string) string {
	return choose(p.lacksProfit(v), "adds the equity accounts alone, without the net income and retained earnings that stay in the profit and loss accounts", "")
}

func negativeFault(_ *pass, v value, name string) string {
	switch {
	case v.Table() == model.Transactions || v.Turn() < 0 || v.Ops.Has(lineage.Unsigned|lineage.Multiplied|lineage.Divided):
	case v.rows.IsGrouped(v.Relation.Block, tellsType): // each type keeps its own sign, to be netted later
	case v.rows.StoredSign(v.Origin) < 0:
		return "comes out negative, as credits and the lines of a sale are stored with that sign; negate the sum"
	case says(name, "profit", "net_income") && v.Meaning().Sign == model.CreditsNegative && v.isOfProfit() && slices.Contains(v.rows.Categories(v.Origin), model.Income):
		return "has the sign of the ledger, in which a profit is negative; negate the sum"
	}
	return ""
}

func netIncomeFault(p *pass, v value, _ string) string {
	pick := v.rows.Pick(v.Origin, model.Accounts)
	picked := model.Names(pick.Values("accttype"))
	if !v.isOfProfit() || !picked.Has("Expense") || !picked.Has("Income") || p.Directory == nil {
		return ""
	}
	missing := slices.DeleteFunc(lineage.Pick{Records: pick.All}.Values("accttype"), func(code string) bool {
		category := model.AccountType(code).Category()
		return picked.Has(code) || category != model.Income && category != model.Expense
	})
	return choose(len(missing) > 0, "leaves out the "+strings.Join(missing, " and ")+" accounts", "")
}

func oneSideFault(_ *pass, v value, _ string) string {
	switch v.Meaning().Sign {
	case model.DebitsOnly:
		return "adds debits only, not net of credits such as refunds and reversals"
	case model.CreditsOnly:
		return "adds credits only, not net of debits such as returns and reversals"
	}
	return ""
}

func noFirstDayFault(_ *pass, v value, _ string) string {
	isAloneInTime := v.Relation.Block.Use == suiteql.Outermost && v.rows.Filters(v.Origin, func(f suiteql.Field) bool { return f.Name == "parent" }) == nil
	return choose(isAloneInTime && v.isOfProfit() && v.isOfAllYears(), "has no first date, so it adds up all earlier years too", "")
}

func currencyFault(p *pass, v value, name string) string {
	actual := strings.ToLower(v.rows.Unit(v.Origin).Currency())
	const codeLength = 3
	if len(actual) != codeLength || strings.Contains(name, actual) || v.Ops.Has(lineage.Divided) {
		return ""
	}
	// A name may tell the currency of the documents, whose total is in another.
	words := strings.Split(name, "_")
	isNamed := slices.ContainsFunc(p.Records(model.Currencies), func(currency model.Record) bool {
		return words[len(words)-1] == strings.ToLower(model.ValueOf(currency, model.CurrencyName))
	})
	return choose(isNamed && (v.Meaning().Unit == model.Foreign && v.Rates == nil || !v.rows.Pick(v.Origin, model.Currencies).Tested), "is in "+strings.ToUpper(actual)+", as no rate converts it to that currency", "")
}

// lacksProfit reports whether a value is the balance of every equity account, in a query that reads no other.
func (p *pass) lacksProfit(v value) bool {
	isEquity := func(v value) bool {
		return slices.Equal(v.rows.Categories(v.Origin), []model.AccountCategory{model.Equity})
	}
	isAccount := func(f suiteql.Field) bool {
		return f.Table() == model.Accounts && f.Name != "accttype" || f.Name == "account"
	}
	return v.IsPosting() && isEquity(v) && !v.rows.Span(v.Origin).Starts && v.rows.Filters(v.Origin, isAccount) == nil &&
		!v.rows.IsGrouped(v.Relation.Block, isAccount) && !slices.ContainsFunc(p.figures(), func(f figure) bool { return !isEquity(f.value) })
}
