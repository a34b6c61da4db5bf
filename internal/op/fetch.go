package op

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/run"
)

// Fetch returns what came of some reads on the account of a request. An operation
// passes its error on, which under hooks becomes the list of calls for the agent.
func (e *Env) Fetch(ctx context.Context, account *guard.Request, needs ...run.Need) ([]run.Fetched, error) {
	runner, err := e.Connect(account.Connector)
	if err != nil {
		return nil, err
	}
	return e.fetcher.Fetch(ctx, runner, account, needs)
}

// callsToMake is the answer of an operation that waits for the agent.
func callsToMake(needs []run.Need) Answer {
	return Calls(needs, "No answer yet. Make these calls with exactly these arguments, and any further pages; then run the same command again. "+
		"Skip a tool that the connector lacks. A person at a terminal can run `nsx login`, or add --sample.")
}

// Calls is an answer that lists calls for the agent to make.
func Calls(needs []run.Need, instruction string) Answer {
	type call struct {
		For       string         `json:"for"`
		Tool      string         `json:"tool"`
		Arguments jsontext.Value `json:"arguments"`
	}
	pending := struct {
		Calls []call   `json:"calls"`
		Notes []string `json:"notes"`
	}{Notes: []string{instruction}}
	var text strings.Builder
	for _, need := range needs {
		pending.Calls = append(pending.Calls, call{For: need.For, Tool: need.Call.Name(), Arguments: need.Call.Input})
		fmt.Fprintf(&text, "%s: %s %s\n", need.For, need.Call.Name(), need.Call.Input)
	}
	return Text(pending, "%s%s\n", text.String(), guard.Say(pending.Notes...))
}
