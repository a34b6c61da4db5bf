package policy

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
)

// Evaluation is what the policies in force make of one call or result.
type Evaluation struct {
	// Decision is "allow" or "deny".
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitzero"`
	// Arguments and Result are set if a policy changed them.
	Arguments jsontext.Value `json:"arguments,omitzero"`
	Result    []string       `json:"result,omitzero"`
	Policies  []Shown        `json:"policies"`
}

// Shown is a step with the input that its policy saw.
type Shown struct {
	Step
	Input jsontext.Value `json:"input"`
}

// Evaluate runs the ingress policies on a call or, given a result, the egress
// policies on that. Nothing is sent or recorded.
func (e *Engine) Evaluate(ctx context.Context, call guard.Call, result *guard.Result, tables guard.TablesOf) (Evaluation, error) {
	evaluation := Evaluation{Decision: "allow"}
	var steps []Step
	var err error
	if result == nil {
		var decision guard.Decision
		decision, steps, err = e.screen(call).judgeCall(ctx, tables)
		evaluation.Reason, evaluation.Arguments = decision.Reason, decision.Input
	} else {
		var judged guard.PolicyResult
		judged, steps, err = e.screen(call).judgeResult(ctx, *result)
		evaluation.Reason = judged.Refusal
		if judged.Changed != nil {
			evaluation.Result = judged.Changed.Blocks
		}
	}
	if err != nil {
		evaluation.Decision, evaluation.Reason = "deny", err.Error()
	}
	for _, step := range steps {
		input, err := toJSON(step.input)
		if err != nil {
			return Evaluation{}, err
		}
		if !step.Output.allows() {
			evaluation.Decision = "deny"
		}
		evaluation.Policies = append(evaluation.Policies, Shown{step, input})
	}
	return evaluation, nil
}
