package netsuite

import (
	"context"
	"slices"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/probe"
)

// rulesOff returns those of the rules that a query met which do not apply to it: the
// ones that the account has disproved, and those waived for one of the doctor's tests.
// A rule that the user has set keeps that action, except in such a test.
func rulesOff(ctx context.Context, request *guard.Request, query string, met []string) []string {
	if len(met) == 0 {
		return nil
	}
	findings, _ := catalog.For(request).Findings(ctx) // if they cannot be read, every rule stays on
	disproved, waived := findings.RulesOff(), probe.RulesWaivedFor(query)
	return slices.DeleteFunc(slices.Clone(met), func(rule string) bool {
		isDisproved := slices.Contains(disproved, rule) && request.Settings.Rules[rule] == ""
		return !isDisproved && !slices.Contains(waived, rule)
	})
}
