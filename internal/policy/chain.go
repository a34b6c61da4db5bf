package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"

	"nsx/internal/policy/redact"
	"nsx/internal/table"
)

// timeLimit is for all policies of one direction together. It stays well under
// the host's limit for a hook, after which a result is shown unchecked.
func timeLimit(texts []string) time.Duration {
	const base, perMB, longest = 2 * time.Second, time.Second, 20 * time.Second
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	return min(base+time.Duration(size>>20)*perMB, longest)
}

// within gives up on work at the limit, even inside a built-in function that never looks at ctx.
func within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the time limit of %v ran out", limit))
	defer cancel()
	var value, none T
	done := make(chan error, 1)
	go func() {
		done <- recovering(func() (err error) { value, err = work(ctx); return err })
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return value, err
		}
	case <-ctx.Done():
	}
	return none, context.Cause(ctx)
}

// recovering keeps a panic in a goroutine from ending the process, which would let the call through.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in nsx (%v); please report it", cause)
		}
	}()
	return work()
}

// mutation is a transform: a policy's change to a payload.
type mutation struct {
	Payload jsontext.Value `json:"transformed_payload"`
	redact.Rules
}

func (o Output) allows() bool { return string(o.Allow) == "true" }

// reason pools reason and reasons. By convention the one is the other joined.
func (o Output) reason() string {
	var joined string
	var reasons []string
	_ = json.Unmarshal(o.Reason, &joined) // a reason that is no text is none
	_ = json.Unmarshal(o.Reasons, &reasons)
	reasons = slices.DeleteFunc(reasons, func(reason string) bool { return strings.Contains(joined, reason) })
	if joined != "" {
		reasons = slices.Insert(reasons, 0, joined)
	}
	return strings.Join(reasons, "; ")
}

func (o Output) transform() (t mutation, err error) {
	if len(o.Transform) > 0 {
		if err = json.Unmarshal(o.Transform, &t); err != nil {
			err = fmt.Errorf("its transform is malformed: %w", err)
		}
	}
	if t.Payload.Kind() == 'n' {
		t.Payload = nil
	}
	return t, err
}

// chain is the policies of one direction for one call. Their payload is a list
// of texts: the blocks of a result, or the arguments as one.
type chain struct {
	*screen
	direction Direction
	entries   []Entry
	tables    func() ([]string, error)
	// masksOnly is set for what nsx says of a call. A policy may mask that, but put no text of its own in it.
	masksOnly bool
}

// Step is one policy's part in a decision.
type Step struct {
	Policy string `json:"policy"`
	Output Output `json:"output"`
	input  ast.Value
}

// chainResult is what the policies made of a payload.
type chainResult struct {
	steps []Step
	texts []string
	// changedBy names the policies that changed the texts. rewritten is set if one did so wholesale.
	changedBy []string
	rewritten bool
}

// run has every policy judge the payload as it came, then applies their transforms in order.
func (c chain) run(ctx context.Context, texts []string) (chainResult, error) {
	return within(ctx, timeLimit(texts), func(ctx context.Context) (chainResult, error) {
		ran := chainResult{steps: make([]Step, len(c.entries)), texts: texts}
		content, err := c.content(texts)
		if err != nil {
			return ran, err
		}
		var group errgroup.Group
		for i, entry := range c.entries {
			group.Go(func() error {
				return entry.blame(recovering(func() (err error) {
					ran.steps[i], err = c.ask(ctx, entry, content)
					return err
				}))
			})
		}
		if err := group.Wait(); err != nil {
			return ran, err
		}
		for i, entry := range c.entries {
			if err := c.apply(ctx, &ran, entry, ran.steps[i].Output); err != nil {
				return ran, entry.blame(err)
			}
		}
		return ran, nil
	})
}

func (e Entry) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the policy %s failed: %w", e.Name, err)
}

func (c chain) content(texts []string) (ast.Value, error) {
	if c.direction == Ingress {
		return argsValue(jsontext.Value(texts[0]))
	}
	return textsValue(texts), nil
}

func (c chain) ask(ctx context.Context, entry Entry, content ast.Value) (step Step, err error) {
	compiled, err := c.engine.program(entry)
	if err != nil {
		return step, err
	}
	tables, err := c.tablesFor(compiled.source.Rego)
	if err != nil {
		return step, err
	}
	step.Policy = entry.Name
	if step.input, err = entry.input(c.call, content, tables); err == nil {
		step.Output, err = compiled.evaluate(ctx, step.input)
	}
	return step, err
}

// tablesFor has a query parsed only for a policy that asks for its tables. If
// they cannot be told, a policy that does not look at tables_error has failed.
func (c chain) tablesFor(rego string) (document, error) {
	if c.tables == nil || !strings.Contains(rego, "nsx") || !strings.Contains(rego, "tables") {
		return nil, nil
	}
	tables, err := c.tables()
	switch {
	case err == nil:
		return document{"tables": append([]string{}, tables...)}, nil
	case strings.Contains(rego, "tables_error"):
		return document{"tables_error": err.Error()}, nil
	}
	return nil, fmt.Errorf("it needs the call's tables, but %w", err)
}

func (c chain) apply(ctx context.Context, ran *chainResult, entry Entry, output Output) error {
	change, err := output.transform()
	// A payload made from the original would undo the changes so far.
	if err == nil && change.Payload != nil && len(ran.changedBy) > 0 {
		change, err = c.askAgain(ctx, entry, ran.texts)
	}
	if err != nil {
		return err
	}
	if c.masksOnly {
		change.Replacement = nil
	}
	texts := ran.texts
	switch {
	case change.Payload != nil:
		texts, err = c.rewrite(texts, change.Payload)
		ran.rewritten = ran.rewritten || !slices.Equal(texts, ran.texts)
	case !change.IsEmpty():
		texts, err = redactAll(ctx, change.Rules, texts)
	}
	if err == nil && !slices.Equal(texts, ran.texts) {
		ran.texts, ran.changedBy = texts, append(ran.changedBy, entry.Name)
	}
	return err
}

func (c chain) askAgain(ctx context.Context, entry Entry, texts []string) (mutation, error) {
	content, err := c.content(texts)
	if err != nil {
		return mutation{}, err
	}
	step, err := c.ask(ctx, entry, content)
	if err != nil {
		return mutation{}, err
	}
	return step.Output.transform()
}

// rewrite reads a transformed_payload: the new arguments of a call, or {name, text} for a result.
func (c chain) rewrite(texts []string, payload jsontext.Value) ([]string, error) {
	if payload.Kind() != '{' {
		return nil, errors.New("its transformed_payload is not an object")
	}
	if c.direction == Ingress {
		if sameJSON(payload, jsontext.Value(texts[0])) {
			return texts, nil
		}
		return []string{string(payload)}, nil
	}
	var result struct {
		Text []jsontext.Value `json:"text"`
	}
	if json.Unmarshal(payload, &result) != nil || result.Text == nil {
		return nil, errors.New("its transformed_payload has no array named text")
	}
	rewritten := []string{}
	for _, block := range result.Text {
		if block.Kind() == '"' {
			block, _ = jsontext.AppendUnquote(nil, block) // it was just read as JSON
		}
		rewritten = append(rewritten, string(block))
	}
	if !c.masksOnly {
		return rewritten, nil
	}
	if !keepsShape(texts, rewritten) {
		return texts, nil
	}
	for i, text := range texts {
		rewritten[i] = redact.Mask(text, rewritten[i])
	}
	return rewritten, nil
}

func sameJSON(a, b jsontext.Value) bool {
	left, leftErr := fromJSON(a)
	right, rightErr := fromJSON(b)
	return leftErr == nil && rightErr == nil && left.Compare(right) == 0
}

func redactAll(ctx context.Context, rules redact.Rules, texts []string) ([]string, error) {
	redactor, err := redact.New(rules)
	redacted := make([]string, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		redacted[i], err = redactor.Text(ctx, texts[i])
	}
	return redacted, err
}

// verdicts returns the policies that did not allow the payload, and the reasons
// of those. If all allowed it, the reasons are what they had to say anyway.
func (ran chainResult) verdicts() (refusers []string, reasons string) {
	const longestReason = 2000
	var refusals, remarks []string
	for _, step := range ran.steps {
		reason := table.Line(step.Output.reason(), longestReason)
		switch {
		case !step.Output.allows():
			refusers = append(refusers, step.Policy)
			refusals = append(refusals, fmt.Sprintf("by the policy %s: %s", step.Policy, sentence(cmp.Or(reason, "it gave no reason"))))
		case reason != "":
			remarks = append(remarks, fmt.Sprintf("%s: %s", step.Policy, sentence(reason)))
		}
	}
	if refusers == nil {
		return nil, strings.Join(remarks, " ")
	}
	return refusers, strings.Join(refusals, " Also ")
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }
