package hook

import (
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
)

type envelope struct {
	Output *Output `json:"hookSpecificOutput,omitzero"`
	// Context is where Copilot looks for what [Output] has under that name.
	Context string `json:"additionalContext,omitzero"`
}

// Output is the answer to one hook.
type Output struct {
	Event        string         `json:"hookEventName"`
	Decision     string         `json:"permissionDecision,omitzero"`
	Reason       string         `json:"permissionDecisionReason,omitzero"`
	UpdatedInput jsontext.Value `json:"updatedInput,omitzero"`
	// Replacement is a string or an array of content blocks.
	Replacement any    `json:"updatedToolOutput,omitzero"`
	Context     string `json:"additionalContext,omitzero"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func decisionOutput(decision guard.Decision) *Output {
	output := &Output{Event: "PreToolUse", Context: guard.Say(decision.Notes...)}
	// A pass carries no decision: "allow" would skip the user's own prompt.
	if decision.Verdict != guard.Pass {
		output.Decision, output.Reason = decision.Verdict.String(), guard.Say(decision.Reason)
	}
	if decision.Verdict != guard.Deny {
		output.UpdatedInput = decision.Input
	}
	if output.Decision == "" && output.UpdatedInput == nil && output.Context == "" {
		return nil
	}
	return output
}

func replyOutput(event string, reply guard.Reply, media []jsontext.Value) *Output {
	output := &Output{Event: event, Context: guard.Say(reply.Notes...)}
	switch {
	case reply.Replacement == nil && output.Context == "":
		return nil
	case len(reply.Replacement) == 1 && len(media) == 0:
		output.Replacement = reply.Replacement[0]
	case reply.Replacement != nil:
		output.Replacement = contentBlocks(reply.Replacement, media)
	}
	return output
}

func contentBlocks(texts []string, media []jsontext.Value) []any {
	blocks := []any{}
	for _, text := range texts {
		blocks = append(blocks, textBlock{"text", text})
	}
	for _, block := range media {
		blocks = append(blocks, block)
	}
	return blocks
}
