package e2e

import (
	"testing"

	"nsx/internal/gateway/rpc"
	"nsx/internal/testkit"
)

// The own tool runs twice: once to the form, and once with its answer.
func TestOneStatelessFormPostsASheetOfJournals(t *testing.T) {
	t.Parallel()
	client := startGateway(t, withSettings(t, "read_only = false\n"), "--name", "netsuite", "--", testkit.Binary(t), "demo", "serve")
	if version := client.InitializeResult().ProtocolVersion; version != rpc.Stateless {
		t.Fatalf("the client speaks %s", version)
	}
	sheet := "Date,Subsidiary,Debit account,Credit account,Amount,Memo\n2026-12-31,UK,6420,2300,100.25,Power\n2026-12-31,UK,6420,2300,7.50,Water\n"
	got := client.converse(
		step{Tool: "nsx_results", Input: object("action", "import", "text", sheet)},
		step{Tool: "nsx_journals", Input: `{"file":"{{id}}"}`, Approve: true},
	)
	contains(t, "the briefing", got.Opening, "nsx guards NetSuite")
	contains(t, "the form", got.Turns[1].Prompt, "Post 2 journals")
	contains(t, "the result", got.Turns[1].Saw, "2 sent now")
	if client.prompts != 1 || got.Turns[1].IsError {
		t.Errorf("%d forms led to %+v", client.prompts, got.Turns)
	}
}
