package ops

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
)

// LookupNeeds returns the calls that would refresh what a look-up reads, for a
// front door that can make them. A fault gives none: the look-up reports it.
func (o Ops) LookupNeeds(ctx context.Context, request LookupRequest) (needs []guard.Next) {
	section, err := catalog.ParseSection(request.What)
	if err != nil && catalog.Fold(request.What) != "profile" {
		return nil
	}
	account, _, err := o.Account(ctx)
	if err != nil || section.PerSubject() && request.Table == "" {
		return nil
	}
	request.Section = request.What
	cache := catalog.For(account)
	steps, _ := lookup{LookupRequest: request, cache: cache}.named(ctx)
	if details, has := section.Details(); has {
		more, _ := cache.Due(ctx, details)
		steps = append(steps, more...)
	}
	for _, step := range steps {
		if step.Due() {
			needs = append(needs, guard.Next{Step: guard.Refresh, Call: step.Call, Why: "To cache the " + step.Noun()})
		}
	}
	return needs
}
