package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/tool"
	"nsx/internal/op"
	"nsx/internal/run"
)

// Fill fetches those of some sections that are stale or missing, and says of each that stays so why.
func Fill(ctx context.Context, env *op.Env, account *guard.Request, sections ...catalog.Section) (failures []string, err error) {
	due := func() ([]catalog.Standing, error) { return catalog.For(account).Due(ctx, sections...) }
	return filling{lists: due}.run(ctx, env, account)
}

// fetch brings up to date what the look-up reads. Only a fill is worth sending the agent for calls.
func (l lookup) fetch(ctx context.Context, env *op.Env, account *guard.Request) (failures []string, err error) {
	named := func() ([]catalog.Standing, error) { return l.named(ctx) }
	if catalog.Fold(l.What) == "fill" {
		return filling{lists: named, evenFresh: l.Section != ""}.run(ctx, env, account)
	}
	section, unknown := catalog.ParseSection(l.What)
	if unknown != nil && catalog.Fold(l.What) != "profile" || section.PerSubject() && l.Table == "" {
		return nil, nil
	}
	switch runner, err := env.Connect(account.Connector); {
	case err != nil:
		return []string{fmt.Sprintf("Only the cache was read: %v.", err)}, nil
	case runner == nil:
		return nil, nil
	}
	if details, has := section.Details(); has {
		return Fill(ctx, env, account, section, details)
	}
	l.Section = l.What
	if !section.PerSubject() {
		l.Table = ""
	}
	return filling{lists: named}.run(ctx, env, account)
}

// filling is the lists to fetch. Their state is asked for again after each round.
type filling struct {
	lists     func() ([]catalog.Standing, error)
	evenFresh bool
}

// run goes in rounds, since a list that the role may not read has another call that infers it.
func (f filling) run(ctx context.Context, env *op.Env, account *guard.Request) (failures []string, err error) {
	tried := map[string]run.Fetched{}
	nameOf := func(call guard.Call) string { return call.Tool + string(call.Input) }
	for {
		standings, err := f.lists()
		if err != nil {
			return nil, err
		}
		var needs []run.Need
		failures = nil
		for _, list := range standings {
			fetched, wasTried := tried[nameOf(list.Call)]
			optional := list.Section.Optional() && list.Call.Tool != tool.SuiteQL
			switch {
			case !wasTried && (list.Due() || f.evenFresh && list.Call.Tool != ""):
				needs = append(needs, run.Need{Call: list.Call, For: list.Noun(), Optional: optional})
			case list.Due() && !optional:
				failures = append(failures, fmt.Sprintf("The %s could not be cached: %v", list.Noun(), cmp.Or(fetched.Err(), errNotLearned)))
			}
		}
		if len(needs) == 0 {
			return failures, nil
		}
		// A session in another account empties the cache, so nothing may be fetched beside it.
		session := slices.IndexFunc(needs, func(need run.Need) bool { return need.Call.Tool == tool.SessionInfo })
		if runner, _ := env.Connect(account.Connector); runner != nil && session >= 0 {
			needs = needs[session : session+1]
		}
		fetched, err := env.Fetch(ctx, account, needs...)
		if err != nil {
			return nil, err
		}
		for i, need := range needs {
			tried[nameOf(need.Call)] = fetched[i]
		}
	}
}

var errNotLearned = errors.New("the answer was not a whole list")
