package approval

import (
	"maps"
	"slices"
	"strings"

	"nsx/internal/guard"
)

// oldValue opens a term of the form was:PLACE=VALUE.
const oldValue = "was:"

// termsOf lists what a yes depends on besides the arguments. No term has a space.
func termsOf(request *guard.Request, decision guard.Decision) []string {
	terms := append([]string{request.Scope.Key()}, decision.Rules...)
	for _, place := range slices.Sorted(maps.Keys(decision.Replaces)) {
		terms = append(terms, oldValue+place+"="+decision.Replaces[place])
	}
	return terms
}

// covers reports whether a yes to the shown terms holds for today's. An old value that was not known then does not void it.
func covers(shown, today []string) bool {
	wasShown, wasKnown := map[string]bool{}, map[string]bool{}
	for _, term := range shown {
		place, _, _ := strings.Cut(term, "=")
		wasShown[term], wasKnown[place] = true, true
	}
	return !slices.ContainsFunc(today, func(term string) bool {
		place, _, _ := strings.Cut(term, "=")
		return !wasShown[term] && (wasKnown[place] || !strings.HasPrefix(term, oldValue))
	})
}
