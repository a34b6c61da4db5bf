package rules

import (
	"slices"
	"time"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var unlikePeriods = Rule{
	Name: "unlike-periods", Action: Warn,
	Summary:  "Figures for unlike stretches of time combined: a month against a year's budget, or a balance and a flow under one date filter",
	Effect:   "The two sides do not cover the time that the figure needs.",
	Advice:   "Give actuals and budget the same periods. Sum a balance from the start up to its day, and profit and loss over its period, each under its own date test.",
	Wrong:    "SELECT SUM(CASE WHEN a.accttype = 'AcctRec' THEN x.amount END) / -SUM(CASE WHEN a.accttype = 'Income' THEN x.amount END) AS ratio FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 1",
	Right:    "SELECT SUM(CASE WHEN a.accttype = 'AcctRec' THEN x.amount END) / -SUM(CASE WHEN a.accttype = 'Income' AND x.accountingperiod = 134 THEN x.amount END) AS ratio FROM accountperiodactivity x JOIN account a ON a.id = x.account WHERE x.accountingbook = 1 AND x.subsidiary = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, m := range p.meetings() {
			if fault := m.timeFault(); fault != "" && !p.hasReported() {
				p.report(m.at, p.quote(m.at)+" "+fault+".")
			}
		}
	},
}

func (m meeting) timeFault() string {
	left, right := m.left[0], m.right[0]
	switch isBudget := left.Model().Kind == model.Budget; {
	case isBudget && right.IsPosting():
		return budgetTimeFault(right, left)
	case left.IsPosting() && right.Model().Kind == model.Budget:
		return budgetTimeFault(left, right)
	case m.op != "/" || isBudget:
		return ""
	}
	// A side that adds several amounts, such as opening and closing balance, may have made up for what one lacks.
	for _, sides := range [...][2][]value{{m.left, m.right}, {m.right, m.left}} {
		balance, flow := sides[0], sides[1]
		switch {
		case !all(balance, value.isOfBalanceSheet) || !all(flow, value.isOfProfit):
		case m.left[0].Relation == balance[0].Relation && all(balance, value.isWorkingCapitalMovement):
			return "sets profit and loss against the movement of a balance sheet account in the same dates, without its opening balance"
		case all(flow, value.isOfAllYears):
			return "sets a balance against the profit and loss of all years, which has no first date"
		}
	}
	return ""
}

func budgetTimeFault(actual, budget value) string {
	if actual.Ops.Has(lineage.Resized|lineage.Multiplied|lineage.Divided) || budget.Ops.Has(lineage.Resized|lineage.Multiplied|lineage.Divided|lineage.Halved) {
		return ""
	}
	spent, planned := actual.rows.Span(actual.Origin), budget.rows.Span(budget.Origin)
	if spent.From.IsZero() || spent.To.IsZero() || planned.From.IsZero() || planned.To.IsZero() || actual.isByTime() || budget.isByTime() {
		return ""
	}
	// The year to date against the year's budget tells what is left of it, and another year's budget may be meant.
	const fewDays = 7 * 24 * time.Hour
	isInside := func(inner, outer lineage.Span) bool {
		return inner.From.Sub(outer.From) > fewDays && inner.To.Sub(outer.To) < fewDays
	}
	if !isInside(spent, planned) && !isInside(planned, spent) && (!spent.From.Equal(planned.From) || spent.To.Sub(planned.To) < fewDays) {
		return ""
	}
	days := func(s lineage.Span) string { return s.From.Format(time.DateOnly) + " to " + s.To.Format(time.DateOnly) }
	isYear := planned.To.Equal(planned.From.AddDate(1, 0, -1))
	return "sets actuals of " + days(spent) + " against the budget of " + choose(isYear, "the whole year, ", "") + days(planned)
}

func all(values []value, is func(value) bool) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return !is(v) })
}

func (v value) isOfBalanceSheet() bool {
	categories := v.rows.Categories(v.Origin)
	return v.IsPosting() && categories != nil && !slices.ContainsFunc(categories, func(c model.AccountCategory) bool { return !c.HasBalance() })
}

func (v value) isOfProfit() bool {
	categories := v.rows.Categories(v.Origin)
	return v.IsPosting() && categories != nil && !slices.ContainsFunc(categories, model.AccountCategory.HasBalance)
}

// isMovement reports whether the value is the net of all that was posted to balance sheet accounts from some date on.
func (v value) isMovement() bool {
	return v.Meaning().Sign != 0 && v.isOfBalanceSheet() && v.rows.Span(v.Origin).Starts && !v.rows.IsFiltered(v.Origin, "type", "recordtype", "amount", "debit", "credit")
}

// isWorkingCapitalMovement leaves out cash and fixed assets, whose flows are often set against revenue.
func (v value) isWorkingCapitalMovement() bool {
	types := model.Names(v.rows.Pick(v.Origin, model.Accounts).Values("accttype"))
	return v.Meaning().Sign == model.CreditsNegative && v.isMovement() && !slices.Equal(types, model.Names{"Bank"}) && !slices.Equal(types, model.Names{"FixedAsset"})
}

func (v value) isOfAllYears() bool { return !v.rows.Span(v.Origin).Starts && !v.isByTime() }

// isByTime reports whether a date or a period groups the value's rows, or ties them to another table's.
func (v value) isByTime() bool {
	b := v.Relation.Block
	return v.rows.GroupsByTime(b, v.Origin) || b.Use == suiteql.InValue && len(b.Parent.Relations) > 0 && b.Parent.Relations[0].Table != "dual"
}
