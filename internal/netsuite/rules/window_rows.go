package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var windowRows = Rule{
	Name: "window-rows", Action: Warn,
	Summary:  "A running total or a comparison with the period before that runs backwards, or cannot see the earlier rows",
	Effect:   "A window sees only the rows that the filters before it keep, in its own order.",
	Advice:   "Order the window by date, earliest first. Work it out over all dates in a subquery, and pick the dates to show outside.",
	Wrong:    "SELECT d, n - LAG(n) OVER (ORDER BY d DESC) AS growth FROM (SELECT trandate AS d, COUNT(*) AS n FROM transaction GROUP BY trandate)",
	Right:    "SELECT d, n - LAG(n) OVER (ORDER BY d) AS growth FROM (SELECT trandate AS d, COUNT(*) AS n FROM transaction GROUP BY trandate)",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for b, item := range p.items() {
			if !b.Windowed {
				continue
			}
			contains(item.X, func(c *suiteql.Call) bool {
				if fault := p.windowFault(b, item, c); fault != "" {
					p.report(c, p.quote(c)+" "+fault+".")
				}
				return false
			})
		}
	},
}

func (p *pass) windowFault(b *suiteql.Block, item *suiteql.Item, c *suiteql.Call) string {
	if c.Over == nil || c.Over.OrderBy == nil || len(c.Args) == 0 || p.full() || !p.IsTime(c.Over.OrderBy[0].X) {
		return ""
	}
	if c.Name == "lag" || c.Name == "lead" {
		if key := p.otherKey(b, c); key != nil {
			return "has no PARTITION BY, so the row before may be of another " + p.quote(key)
		}
	}
	isBackwards := p.RunsBackwards(c)
	looksAhead := c.Name == "lag" && isBackwards || c.Name == "lead" && !isBackwards
	switch alias := item.Alias.Name; {
	case slices.ContainsFunc(c.Over.PartitionBy, func(key suiteql.Expr) bool { return len(c.Over.OrderBy) == 1 && p.isAlike(key, c.Over.OrderBy[0].X) }):
		return "is partitioned by the date that orders it, so it never sees an earlier period"
	case (c.Name == "lag" || c.Name == "lead") && p.seesOnePeriod(b, c):
		return "has no other period to read, as the filters before it keep only one"
	case looksAhead && !says(alias, "next", "later", "following", "until", "end") && (c.Name == "lag" || says(alias, "prev", "prior", "last")):
		return "reads the next period, not the previous one"
	case lineage.IsRunning(c) && isBackwards && !says(alias, "remain", "left", "later", "after", "since", "reverse"):
		return "runs from the latest date backwards, so each row holds the later periods and not the earlier ones"
	case lineage.IsRunning(c) && p.lacksOpening(b, item):
		return "starts from zero at the first date picked, so it is a movement without the opening balance"
	case c.Name == "lag" && !isBackwards && p.lacksPeriodBefore(b, item, c):
		return "finds no earlier period for the first row, as the date filter has already dropped it"
	}
	return ""
}

// seesOnePeriod reports whether a window is ordered by a period of which the filters leave one.
func (p *pass) seesOnePeriod(b *suiteql.Block, c *suiteql.Call) bool {
	keys := p.Origins(c.Over.OrderBy[0].X)
	if len(c.Over.OrderBy) > 1 || len(keys) != 1 || keys[0].Table() != model.Periods && keys[0].Model().Reference(keys[0].Name).To != model.Periods {
		return false
	}
	rows := p.RowsOf(b, keys[0])
	return rows != nil && rows.Pick(keys[0], model.Periods).Narrowed() && len(rows.Pick(keys[0], model.Periods).Records) == 1
}

// lacksOpening reports whether a result's running total of balance sheet accounts leaves out their history, and is not named for that.
func (p *pass) lacksOpening(b *suiteql.Block, item *suiteql.Item) bool {
	if says(item.Alias.Name, movementWords...) || says(item.Alias.Name, "cum") && !says(item.Alias.Name, "bal") {
		return false
	}
	values := p.values(b, item.X)
	if len(values) == 0 || !all(values, value.isMovement) {
		return false
	}
	// Another figure may be the opening balance, to be added later.
	return !slices.ContainsFunc(p.figures(), func(f figure) bool { return f.Relation != values[0].Relation || !f.ReadsLike(f.Unconditional()) })
}

// otherKey returns a key besides time by which a window's rows are grouped, if the window has no partition to keep its values apart.
func (p *pass) otherKey(b *suiteql.Block, c *suiteql.Call) suiteql.Expr {
	if !b.Aggregated() && len(b.Relations) == 1 && b.Relations[0].Sub != nil && b.Where == nil {
		b = b.Relations[0].Sub.Branches[0]
	}
	rows := p.Rows(b)
	if c.Over.PartitionBy != nil || len(c.Over.OrderBy) > 1 || rows == nil {
		return nil
	}
	for _, key := range b.GroupBy {
		f := p.Base(key)
		list := model.Find(f.Table()).Reference(f.Name).To
		isSeries := model.Names{model.Accounts, model.Subsidiaries, model.Departments, model.Classes, model.Locations, model.Entities}.Has(list) || model.Find(f.Table()).Labels.Has(f.Name)
		if !isSeries || p.IsTime(key) {
			continue
		}
		_, isPinned := rows.Pinned(f)
		if !isPinned && len(rows.Pick(lineage.Origin{Field: f}, f.Table()).Records) != 1 {
			return key
		}
	}
	return nil
}

// lacksPeriodBefore reports whether LAG's rows start at a date, in a query that shows that it wants a value for the first of them:
// it gives a default, or picks the same dates again afterwards.
func (p *pass) lacksPeriodBefore(b *suiteql.Block, item *suiteql.Item, lag *suiteql.Call) bool {
	values := p.values(b, lag.Args[0])
	if len(values) == 0 {
		return false
	}
	seen := values[0].rows.Span(values[0].Unconditional())
	if seen.From.IsZero() {
		return false
	}
	for _, outer := range p.Root.Branches {
		if outer != b && outer.Where != nil {
			shown, ok := p.BandOf(outer.Where, p.isAlike)
			return ok && shown.IsDays && shown.First*lineage.SecondsPerDay == float64(seen.From.Unix())
		}
	}
	return len(lag.Args) == 3 || contains(item.X, func(c *suiteql.Call) bool {
		return (c.Name == "nvl" || c.Name == "coalesce") && len(c.Args) > 0 && suiteql.Unparen(c.Args[0]) == lag
	})
}
