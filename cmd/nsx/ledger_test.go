package main

import (
	"context"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/connector"
)

// makecalls plays the agent: it makes the calls that a command has listed as
// JSON on stdout, on the sample connector and between the two hooks.
func makeCalls(ts *testscript.TestScript, neg bool, args []string) {
	calls := gjson.Get(ts.ReadFile("stdout"), "calls").Array()
	if neg || len(args) != 0 || len(calls) == 0 {
		ts.Fatalf("usage: makecalls, after a command that lists calls")
	}
	sample := connector.New(connector.Options{})
	defer sample.Close()
	for _, call := range calls {
		tool, input := call.Get("tool").Str, call.Get("arguments").Raw
		playHost(ts, "pre", tool, input)
		decision := gjson.Get(ts.ReadFile("hook.json"), "hookSpecificOutput")
		if decision.Get("permissionDecision").Str == "deny" {
			ts.Fatalf("the call was denied: %s", decision)
		}
		if updated := decision.Get("updatedInput"); updated.Exists() {
			input = updated.Raw
		}
		payload, err := sample.Call(context.Background(), tool, []byte(input))
		ts.Check(err)
		playHost(ts, "post", tool, input, payload)
	}
}
