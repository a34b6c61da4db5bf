package netsuite

import (
	"context"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
	"nsx/internal/netsuite/rows"
	"nsx/internal/rawjson"
	"nsx/internal/results"
)

// pageContext is what a later join must take from the time that a page came,
// since the account's date format and the settings of the rules can change.
type pageContext struct {
	Dates  rows.DateFormat `json:"dates,omitzero"`
	Doubts []string        `json:"doubts,omitzero"`
}

// useOf says whether anybody will read the summary of a page that others follow.
func useOf(call guard.Call) results.Use {
	switch {
	case call.LastGathered:
		return results.ShownAsLast
	case call.Awaited, call.Gathered:
		return results.Unseen
	}
	return results.Shown
}

// Joiner implements [guard.Pager].
func (App) Joiner(ctx context.Context, request *guard.Request, page results.Received) (results.Joiner, error) {
	if rows.Series(request.Call) == "" {
		return nil, nil
	}
	var then pageContext
	if err := json.Unmarshal(page.Deferred, &then, rawjson.Tolerant()); err != nil {
		return nil, err
	}
	account := accountFacts(ctx, request)
	account.Dates = then.Dates
	fetched, err := rows.Read(request.Call, page.Payload, account)
	if err != nil {
		return nil, err
	}
	fetched.Doubts = then.Doubts
	return fetched, nil
}
