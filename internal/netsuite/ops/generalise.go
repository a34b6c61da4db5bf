package ops

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"nsx/internal/advice"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/recipe"
	"nsx/internal/table"
)

// generaliser makes parameters of the month and the subsidiary that a draft's requests name.
type generaliser struct {
	*recipe.Draft
	calendar catalog.Calendar
	// month is the first day of the latest month that is named, if one is.
	month time.Time
	// subsidiary is the id in the calls, if they name exactly one.
	subsidiary string

	days, periodIDs, periodNames, subsidiaryIDs *regexp.Regexp
}

func generalise(ctx context.Context, env *op.Env, draft *recipe.Draft) error {
	account, _, err := Account(ctx, env)
	if err != nil {
		return err
	}
	profile, err := catalog.For(account).Profile(ctx)
	if err != nil {
		return err
	}
	// These match in a request's JSON. The first group stays, and the second is the value.
	g := generaliser{
		Draft: draft, calendar: profile.Calendar,
		days:          regexp.MustCompile(`()\b(\d{4}-\d\d-\d\d)\b`),
		periodIDs:     regexp.MustCompile(`(?i)(\bpostingperiod\s*=\s*)(\d+)`),
		periodNames:   regexp.MustCompile(`(')([A-Z][a-z]{2} \d{4})\b`),
		subsidiaryIDs: regexp.MustCompile(`(?i)(\bsubsidiary\s*=\s*|"subsidiaryId":)(-?\d+|"-?\d+")`),
	}
	g.survey()
	for i, step := range g.Steps {
		if isCall(step) {
			g.Steps[i].Request = []byte(g.inCall(string(step.Request)))
		}
	}
	g.inOwnRequests()
	g.addScope()
	return nil
}

func isCall(step recipe.DraftStep) bool {
	return step.Operation == "sql run" || step.Operation == "read"
}

func monthNamed(words string) time.Time {
	if first, period, _ := table.ReadPeriod(words); period == "month" {
		return first
	}
	return time.Time{}
}

// survey finds the month and the subsidiary. A month's first day names it only if no last day does, as it may be the day after a range.
func (g *generaliser) survey() {
	var months, firstDays []time.Time
	var subsidiaries []string
	for _, step := range g.Steps {
		months = append(months, monthNamed(step.Argument("period")))
		if !isCall(step) {
			continue
		}
		request := string(step.Request)
		for _, text := range g.days.FindAllString(request, -1) {
			if day, _ := time.Parse(time.DateOnly, text); day.Day() == 1 {
				firstDays = append(firstDays, day)
			} else if after := day.AddDate(0, 0, 1); after.Day() == 1 {
				months = append(months, after.AddDate(0, -1, 0))
			}
		}
		for _, match := range g.periodIDs.FindAllStringSubmatch(request, -1) {
			period, _ := g.calendar.Period(match[2])
			months = append(months, monthNamed(period.Name))
		}
		for _, match := range g.periodNames.FindAllStringSubmatch(request, -1) {
			months = append(months, monthNamed(match[2]))
		}
		for _, match := range g.subsidiaryIDs.FindAllStringSubmatch(request, -1) {
			subsidiaries = table.AppendNew(subsidiaries, strings.Trim(match[2], `"`))
		}
	}
	g.month = slices.MaxFunc(months, time.Time.Compare)
	slices.SortFunc(firstDays, time.Time.Compare)
	firstDays = slices.CompactFunc(firstDays, time.Time.Equal)
	if g.month.IsZero() && len(firstDays) > 1 {
		g.month = firstDays[len(firstDays)-1].AddDate(0, -1, 0)
	}
	if !g.month.IsZero() {
		g.Parameter("period", g.month.Format("2006-01"))
	}
	if len(subsidiaries) == 1 {
		g.subsidiary = subsidiaries[0]
	}
}

// inCall replaces what the step scope can give. Each other day becomes a parameter of its own.
func (g *generaliser) inCall(request string) string {
	replace := func(pattern *regexp.Regexp, with func(before, value string) string) {
		request = pattern.ReplaceAllStringFunc(request, func(text string) string {
			match := pattern.FindStringSubmatch(text)
			return match[1] + with(match[1], match[2])
		})
	}
	day := func(months, days int) string { return g.month.AddDate(0, months, days).Format(time.DateOnly) }
	parts := map[string]string{day(0, 0): "from", day(1, -1): "to", day(1, 0): "after", day(-1, 0): "prior_from", day(0, -1): "prior_to"}
	replace(g.days, func(_, text string) string {
		if part, isKnown := parts[text]; isKnown {
			return "${scope." + part + "}"
		}
		return "${" + g.Parameter("day", text)[1:] + "}"
	})
	replace(g.periodIDs, func(_, id string) string {
		if period, _ := g.calendar.Period(id); !g.month.IsZero() && monthNamed(period.Name).Equal(g.month) {
			return "${scope.period_id}"
		}
		return "${" + g.Parameter("period_id", id)[1:] + "}"
	})
	replace(g.periodNames, func(_, name string) string { return cmp.Or(g.monthPart(name), name) })
	replace(g.subsidiaryIDs, func(before, id string) string {
		switch {
		case g.subsidiary == "":
			return id
		case strings.HasPrefix(before, `"`):
			return `"${scope.report_subsidiary}"`
		}
		return "${scope.subsidiary_id}"
	})
	return request
}

// monthPart returns the reference for words that name the month or the one before, or else "".
func (g *generaliser) monthPart(words string) string {
	switch month := monthNamed(words); {
	case month.IsZero():
		return ""
	case month.Equal(g.month):
		return "${scope.period}"
	case month.AddDate(0, 1, 0).Equal(g.month):
		return "${scope.prior}"
	}
	return ""
}

// inOwnRequests takes the period and the subsidiary of nsx's own operations.
func (g *generaliser) inOwnRequests() {
	if g.subsidiary != "" {
		g.Parameter("subsidiary", g.subsidiary)
	}
	for i := range g.Steps {
		step := &g.Steps[i]
		if step.Operation != "ledger" && step.Operation != "reconcile" {
			continue
		}
		period := g.monthPart(step.Argument("period"))
		if period == "${scope.period}" {
			period = "$period"
		}
		if period == "" {
			period = g.Parameter("period", step.Argument("period"))
		}
		step.Suggestion = step.With("period", period)
		step.Suggestion = step.With("subsidiary", g.Parameter("subsidiary", step.Argument("subsidiary")))
		if step.Operation == "reconcile" {
			g.inReconciliation(step)
		}
	}
}

// inReconciliation drops the choices, which are about one month's lines and are kept anyway.
func (g *generaliser) inReconciliation(step *recipe.DraftStep) {
	step.Request = rawjson.Members(step.Request).Without("pair").Without("confirm").Without("undo").Without("outstanding").JSON()
	for _, name := range []string{"statement", "closing"} {
		if value := step.Argument(name); value != "" && !strings.HasPrefix(value, "${") {
			step.Suggestion = step.With(name, g.Parameter(name, value))
		}
	}
}

func (g *generaliser) addScope() {
	if !slices.ContainsFunc(g.Steps, func(step recipe.DraftStep) bool { return strings.Contains(string(step.Request), "${scope.") }) {
		return
	}
	scope := advice.Suggest("ledger").With("view", "scope")
	if !g.month.IsZero() {
		scope = scope.With("period", "$period")
	}
	if g.subsidiary != "" {
		scope = scope.With("subsidiary", "$subsidiary")
	}
	g.Steps = slices.Insert(g.Steps, 0, recipe.DraftStep{Name: "scope", Suggestion: scope})
}
