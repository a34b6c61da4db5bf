package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

var accountPattern = Rule{
	Name: "account-pattern", Action: Warn, NeedsCatalog: true,
	Summary:  "Accounts picked by a pattern that misses one by its letter case, or that mixes the balance sheet with profit and loss",
	Effect:   "The total is of other accounts than were meant.",
	Advice:   "List the accounts that match, then pick them by number, parent or type.",
	Wrong:    "SELECT SUM(x.amount) AS spent FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 1 AND a.fullname LIKE '%Depreciation%'",
	Right:    "SELECT SUM(x.amount) AS spent FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 1 AND a.fullname LIKE '%Depreciation%' AND a.accttype = 'Expense'",
	Evidence: accountFacts,

	check: func(p *pass) {
		var byName *suiteql.Like
		for _, like := range each[*suiteql.Like](p) {
			if p.full() || !p.readsAccountName(like.X) {
				continue
			}
			if !like.Not {
				byName = like
			}
			if missed := p.missedByCase(like); missed != nil && !p.isReported(p.Root.Query, &matchesNothing) {
				p.report(like, p.quote(like)+" matches no account, and misses "+accountTitle(missed)+" only by its letter case.")
			}
		}
		for i := 0; byName != nil && i < len(p.figures()) && !p.hasReported(); i++ {
			if balance, profit := mixedStatements(p.figures()[i]); balance != nil && profit != nil {
				p.report(byName, "The names picked add "+accountTitle(balance)+", of the balance sheet, to "+accountTitle(profit)+", of profit and loss.")
			}
		}
	},
}

func accountTitle(account model.Record) string {
	return table.Line(model.ValueOf(account, model.Title), quoteWidth)
}

func (p *pass) readsAccountName(x suiteql.Expr) bool {
	return contains(x, func(c *suiteql.Column) bool {
		f := p.Base(c)
		return f.Table() == model.Accounts && strings.Contains(f.Name, "name")
	})
}

// missedByCase returns an account that a pattern would match in another letter case, if it matches none as it is.
func (p *pass) missedByCase(like *suiteql.Like) (missed model.Record) {
	pattern, isText := textOf(like.Pattern)
	accounts := p.Records(model.Accounts)
	if !isText || like.Op != "like" || like.Escape != nil || !p.Spend(len(accounts)/8) {
		return nil
	}
	column, folded := p.Base(like.X).Name, strings.ToLower(pattern)
	for _, account := range accounts {
		switch name := model.ValueOf(account, column); {
		case name == "":
		case lineage.IsLike(name, pattern):
			return nil
		case missed == nil && lineage.IsLike(strings.ToLower(name), folded):
			missed = account
		}
	}
	return missed
}

// mixedStatements returns an account of each statement that one total adds together.
func mixedStatements(f figure) (balance, profit model.Record) {
	pick := f.rows.Pick(f.Origin, model.Accounts)
	isAccount := func(f suiteql.Field) bool { return f.Table() == model.Accounts || f.Name == "account" }
	if !f.isTotal || !f.IsPosting() || !pick.Sure || !pick.Narrowed() || f.rows.IsGrouped(f.block, isAccount) || slices.Contains(pick.Values("accttype"), "Equity") {
		return nil, nil
	}
	for _, account := range pick.Records {
		if category := model.AccountType(model.ValueOf(account, "accttype")).Category(); category.HasBalance() {
			balance = account
		} else if category.Sign() != 0 {
			profit = account
		}
	}
	return balance, profit
}
