package rules

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

// Options are what a check knows besides the query. The zero value suits a query on its own.
type Options struct {
	// Catalog is nil if nothing is known of the account.
	Catalog Catalog
	// PageIndex is the page that the call asks for.
	PageIndex int
	// Actions changes the action of rules, by name, to deny, warn or off. Hard rules keep theirs.
	Actions map[string]string
	// Description is the call's description, which may hold [nolint].
	Description string
	// Off names rules that do not run, hard ones too: those that the account has disproved.
	Off []string
	// Today is the day of the call. Without it, any day that a query names counts as past.
	Today time.Time
	// Failed is set once NetSuite has rejected the query. Only the rules that hint at why then run.
	Failed Failure
}

// Finding is one place where a rule fired.
type Finding struct {
	Rule    string       `json:"rule"`
	Action  Action       `json:"action"`
	Message string       `json:"message"`
	Line    int          `json:"line"`
	Column  int          `json:"column"`
	Span    suiteql.Span `json:"-"`
}

// Report is the outcome of a check.
type Report struct {
	Verdict Action `json:"verdict"`
	// Findings has the denials first. A denial that [nolint] lifted is a warning.
	Findings []Finding `json:"findings"`
	// Fixed is the query with every certain correction made. It is empty if
	// there is none, or if the corrected query would still be denied.
	Fixed string `json:"fixed"`
	// Overridden names the rules whose denial [nolint] lifted.
	Overridden []string `json:"overridden,omitempty"`
	// Analysis is nil if the query does not parse, and Syntax then says why.
	Analysis *lineage.Analysis    `json:"-"`
	Syntax   *suiteql.SyntaxError `json:"-"`
}

// Check runs every rule on a query.
func Check(query string, options Options) Report {
	p := run(query, options, false)
	report := Report{Verdict: p.verdict, Findings: p.findings, Overridden: p.overridden, Analysis: p.Analysis, Syntax: p.syntax}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Line, f.Column = suiteql.Position(query, f.Span.Start)
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	report.Fixed = fixAll(p)
	return report
}

// Rules names the rules that fired, each once.
func (r Report) Rules() []string {
	var names []string
	for _, f := range r.Findings {
		if !slices.Contains(names, f.Rule) {
			names = append(names, f.Rule)
		}
	}
	return names
}

func run(query string, options Options, fixing bool) *pass {
	p := &pass{Options: options, verdict: Allow, fixing: fixing}
	rules := All()
	err := suiteql.CheckSize(query)
	if err != nil {
		p.src, rules = suiteql.Lex(""), []*Rule{&unparsed}
	} else {
		p.src = suiteql.Lex(query)
		var tree *suiteql.Query
		if tree, err = p.src.Parse(); err == nil {
			p.Analysis = lineage.Analyze(tree)
			p.Directory = options.Catalog
		}
	}
	p.syntax, _ = errors.AsType[*suiteql.SyntaxError](err)
	p.lifted = readOverrides(p.src, options.Description)
	for _, rule := range rules {
		p.apply(rule)
	}
	return p
}

func (p *pass) apply(rule *Rule) {
	p.rule, p.action, p.first = rule, rule.ActionUnder(p.Actions), len(p.findings)
	if p.Failed != 0 {
		if rule.hintsAfter != p.Failed || p.Actions[rule.Name] != "" {
			return
		}
		p.action = Warn
	}
	switch {
	case p.action == Off, slices.Contains(p.Off, rule.Name), rule.NeedsCatalog && p.Catalog == nil, rule.NeedsPage && p.PageIndex <= 0:
	case rule.check != nil && p.Analysis != nil:
		rule.check(p)
	case rule.scan != nil:
		rule.scan(p)
	}
}
