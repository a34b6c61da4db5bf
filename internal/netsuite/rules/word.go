package rules

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/netsuite/reading"
	"nsx/internal/table"
)

// maxEchoed is the longest corrected query that a message to the agent repeats.
const maxEchoed = 8000

// Denial words a denied report for the agent: the rules, what would be wrong,
// the corrected query, and how to override where that is possible.
func (r Report) Denial() string {
	if r.Verdict != Deny {
		return ""
	}
	lines := append([]string{"This query was not run."}, r.worded(Deny, "Denied by")...)
	lines = append(lines, r.Warnings()...)
	switch {
	case len(r.Fixed) > maxEchoed:
		lines = append(lines, "The corrected query is too long to repeat; `nsx sql fix` prints it.")
	case r.Fixed != "":
		lines = append(lines, "Corrected query:", r.Fixed)
	}
	if names := r.overridable(); names != nil {
		lines = append(lines, "If the query is right as it stands, add [nolint:"+strings.Join(names, ",")+"] to the call's description; that is audited.")
	}
	return strings.Join(lines, "\n")
}

// Doubts words the warnings that bear on a result's figures, to keep with it.
// It leaves out those that only say that the query might not run.
func (r Report) Doubts() []string {
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool {
		return slices.ContainsFunc(All(), func(rule *Rule) bool { return rule.Name == f.Rule && rule.mootOnceRun })
	})
	return r.Warnings()
}

// Warnings words each rule that warns in one line, to show beside the call.
func (r Report) Warnings() []string { return r.worded(Warn, "Warning") }

// Hazards returns the faults of a total that the findings already speak of.
func (r Report) Hazards() (hazards []table.Hazard) {
	fired := r.Rules()
	for _, rule := range All() {
		if rule.hazard != "" && slices.Contains(fired, rule.Name) {
			hazards = append(hazards, rule.hazard)
		}
	}
	return hazards
}

// Reading returns the line that says what the query's totals measure, or "" if it has none.
func (r Report) Reading() string {
	if r.Analysis == nil {
		return ""
	}
	return reading.Of(r.Analysis, r.Analysis.Columns(r.Analysis.ExpandedKeys()))
}

// InLedger returns the request for the query's figure from `nsx ledger`, if the query has a finding that bears on it.
func (r Report) InLedger() (advice.Suggestion, bool) {
	if r.Analysis == nil || r.Verdict != Deny && len(r.Doubts()) == 0 {
		return advice.Suggestion{}, false
	}
	return reading.InLedger(r.Analysis, r.Analysis.Columns(r.Analysis.ExpandedKeys()))
}

// Hints words the findings of a check with [Options.Failed], each as a possible cause.
func (r Report) Hints() []string { return r.worded(Warn, "Hint") }

func (r Report) worded(action Action, opening string) []string {
	var lines []string
	for _, rule := range r.Rules() {
		var places []Finding
		for _, f := range r.Findings {
			if f.Rule == rule && f.Action == action {
				places = append(places, f)
			}
		}
		if places == nil {
			continue
		}
		where := fmt.Sprintf("line %d, column %d", places[0].Line, places[0].Column)
		if len(places) > 1 {
			where += ", and " + table.Count(len(places)-1, "more place")
		}
		if slices.Contains(r.Overridden, rule) {
			where += "; denial overridden"
		}
		lines = append(lines, fmt.Sprintf("%s %s (%s): %s", opening, rule, where, places[0].Message))
	}
	return lines
}

// overridable names the denying rules, or none if a hard one is among them.
func (r Report) overridable() []string {
	var names []string
	for _, rule := range All() {
		if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == rule.Name && f.Action == Deny }) {
			if rule.Hard {
				return nil
			}
			names = append(names, rule.Name)
		}
	}
	return names
}
