package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
)

// Engine runs the policies of a store. It reads their list for each
// call, so a change holds at once, and compiles each policy once, when a call
// first needs it. It is safe for concurrent use.
type Engine struct {
	store *store.Store

	mu       sync.Mutex
	programs map[string]func() (*program, error)
}

// New returns the engine of a store. It touches nothing yet.
func New(s *store.Store) *Engine {
	return &Engine{store: s, programs: map[string]func() (*program, error){}}
}

func (e *Engine) program(entry Entry) (*program, error) {
	source, err := entry.Source(context.Background(), e.store)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	key := entry.Bundled + entry.Checksum
	if e.programs[key] == nil {
		e.programs[key] = sync.OnceValues(func() (*program, error) { return recompile(source) })
	}
	compiled := e.programs[key]
	e.mu.Unlock()
	return compiled()
}

// Covering returns the policies of one call, or nil. A list that cannot be read covers every call.
func (e *Engine) Covering(call guard.Call) guard.Screen {
	if s := e.screen(call); s.err != nil || len(s.entries) > 0 {
		return s
	}
	return nil
}

type screen struct {
	engine  *Engine
	call    guard.Call
	entries []Entry
	err     error
}

func (e *Engine) screen(call guard.Call) *screen {
	entries, err := InForce(context.Background(), e.store)
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return !entry.covers(call.Connector) })
	return &screen{engine: e, call: call, entries: entries, err: err}
}

func (s *screen) chain(direction Direction) chain {
	entries := slices.DeleteFunc(slices.Clone(s.entries), func(entry Entry) bool { return entry.Direction != direction })
	return chain{screen: s, direction: direction, entries: entries}
}

// rules names policies as the audit log does.
func rules(names ...[]string) (audited []string) {
	for _, name := range slices.Concat(names...) {
		if rule := "policy:" + name; !slices.Contains(audited, rule) {
			audited = append(audited, rule)
		}
	}
	return audited
}

func (s *screen) Call(ctx context.Context, tables guard.TablesOf) (guard.Decision, error) {
	decision, _, err := s.judgeCall(ctx, tables)
	return decision, err
}

func (s *screen) judgeCall(ctx context.Context, tables guard.TablesOf) (guard.Decision, []Step, error) {
	ingress := s.chain(Ingress)
	if s.err != nil || len(ingress.entries) == 0 {
		return guard.Decision{}, nil, s.err
	}
	ran, err := ingress.runOnInput(ctx, s.call.Input, tables)
	if err == nil && ran.rewritten {
		// A fence must hold for what is really sent. Other policies expect to judge only the original.
		ingress.entries = slices.DeleteFunc(ingress.entries, func(entry Entry) bool { return entry.Bundled == "" })
		var again chainResult
		again, err = ingress.runOnInput(ctx, jsontext.Value(ran.texts[0]), tables)
		ran.takeRefusals(again)
	}
	if err != nil {
		return guard.Decision{}, nil, err
	}
	refusers, reasons := ran.verdicts()
	decision := guard.Decision{Reason: reasons, Rules: rules(refusers, ran.changedBy)}
	if ran.changedBy != nil {
		decision.Input = jsontext.Value(ran.texts[0])
	}
	switch {
	case refusers != nil:
		decision.Verdict, decision.Reason = guard.Deny, fmt.Sprintf("Denied %s Nothing was sent. Do not look for a way around a policy: tell the user.", reasons)
	case ran.changedBy != nil:
		decision.Notes = []string{fmt.Sprintf("The policy %s changed this call's arguments: %s.",
			strings.Join(ran.changedBy, " and "), changedNames(s.call.Input, decision.Input))}
	}
	return decision, ran.steps, nil
}

func (c chain) runOnInput(ctx context.Context, input jsontext.Value, tables guard.TablesOf) (chainResult, error) {
	c.tables = sync.OnceValues(func() ([]string, error) { return tables(input) })
	return c.run(ctx, []string{string(input)})
}

// takeRefusals lets a policy's refusal of something else count against this payload.
func (ran chainResult) takeRefusals(other chainResult) {
	for _, step := range other.steps {
		at := slices.IndexFunc(ran.steps, func(own Step) bool { return own.Policy == step.Policy })
		if ran.steps[at].Output.allows() && !step.Output.allows() {
			ran.steps[at] = step
		}
	}
}

func changedNames(before, after jsontext.Value) string {
	const mostNames = 10
	was, _ := guard.Call{Input: before}.Args() // unreadable arguments count as none
	now, _ := guard.Call{Input: after}.Args()
	all := maps.Clone(was)
	maps.Copy(all, now)
	maps.DeleteFunc(all, func(name string, _ jsontext.Value) bool { return sameJSON(was[name], now[name]) })
	return table.List(slices.Sorted(maps.Keys(all)), mostNames)
}

func (s *screen) Result(ctx context.Context, result guard.Result) (guard.PolicyResult, error) {
	judged, _, err := s.judgeResult(ctx, result)
	return judged, err
}

func (s *screen) judgeResult(ctx context.Context, result guard.Result) (guard.PolicyResult, []Step, error) {
	egress := s.chain(Egress)
	if s.err != nil || len(egress.entries) == 0 {
		return guard.PolicyResult{}, nil, s.err
	}
	if result.Unreadable != nil {
		return guard.PolicyResult{}, nil, result.Unreadable
	}
	ran, err := egress.run(ctx, result.Blocks)
	if err == nil {
		err = egress.runOnAttachments(ctx, &ran, &result)
	}
	if err != nil {
		return guard.PolicyResult{}, nil, err
	}
	refusers, reasons := ran.verdicts()
	judged := guard.PolicyResult{Rules: rules(refusers, ran.changedBy)}
	switch {
	case refusers != nil:
		judged.Refusal = fmt.Sprintf("This result was withheld %s The call itself was made. Do not look for a way around a policy: tell the user.", reasons)
	case ran.changedBy != nil:
		result.Blocks = ran.texts
		judged.Changed = &result
		judged.Notes = []string{fmt.Sprintf("The policy %s redacted or rewrote parts of this result. Do not try to recover them.", strings.Join(ran.changedBy, " and "))}
		if result.Truncated {
			judged.Notes = append(judged.Notes, "The host cut this result short, so it is partial.")
		}
	}
	return judged, ran.steps, nil
}

// runOnAttachments puts structured content and embedded resources through the
// policies too, each as a result of its own. Of images and sound, only the metadata can be read.
func (c chain) runOnAttachments(ctx context.Context, ran *chainResult, result *guard.Result) (err error) {
	if len(result.Blocks) == 1 && len(ran.texts) == 1 && result.Blocks[0] == string(result.Structured) {
		result.Structured = asJSON(ran.texts)
	} else if result.Structured, err = c.runOnAttachment(ctx, ran, result.Structured); err != nil {
		return err
	}
	var kept []jsontext.Value
	for _, block := range result.Media {
		if kind := gjson.GetBytes(block, "type").Str; kind == "image" || kind == "audio" {
			block, err = c.runBesideData(ctx, ran, block)
		} else {
			block, err = c.runOnAttachment(ctx, ran, block)
		}
		if err != nil {
			return err
		}
		if block != nil {
			kept = append(kept, block)
		}
	}
	result.Media = kept
	// A changed result loses its text blocks' extras, so it is enough to see whether they change.
	if len(result.BlockExtras) > 0 {
		if _, err = c.runOnExtra(ctx, ran, rawjson.Encode(result.BlockExtras)); err != nil {
			return err
		}
	}
	result.BlockExtras = nil
	result.Extra, err = c.runOnExtra(ctx, ran, result.Extra)
	return err
}

// runBesideData screens what an image or a sound says of itself.
func (c chain) runBesideData(ctx context.Context, ran *chainResult, block jsontext.Value) (jsontext.Value, error) {
	members := rawjson.Members(block)
	extra := members.Without("type").Without("data").Without("mimeType")
	if len(extra) == 0 {
		return block, nil
	}
	screened, err := c.runOnExtra(ctx, ran, extra.JSON())
	if err != nil || string(screened) == string(extra.JSON()) {
		return block, err
	}
	kept := rawjson.Members(screened)
	for _, name := range []string{"type", "data", "mimeType"} {
		if value := members.Get(name); value != nil {
			kept = kept.With(name, value)
		}
	}
	return kept.JSON(), nil
}

// runOnExtra takes only the policies' changes to metadata: one that allows
// results of a known shape would refuse it. It returns nil for what must be dropped.
func (c chain) runOnExtra(ctx context.Context, whole *chainResult, extra jsontext.Value) (jsontext.Value, error) {
	if len(extra) == 0 {
		return nil, nil
	}
	part, err := c.run(ctx, []string{string(extra)})
	if err != nil {
		return nil, err
	}
	whole.takeChanges(part)
	// An added policy may not know this shape, which can repeat what it took from the text.
	if slices.ContainsFunc(c.entries, func(e Entry) bool { return e.Bundled == "" && slices.Contains(whole.changedBy, e.Name) }) {
		return nil, nil
	}
	return asJSON(part.texts), nil
}

func (ran *chainResult) takeChanges(part chainResult) {
	ran.changedBy = table.AppendNew(ran.changedBy, part.changedBy...)
}

// runOnAttachment returns nil for one that must be dropped.
func (c chain) runOnAttachment(ctx context.Context, whole *chainResult, attachment jsontext.Value) (jsontext.Value, error) {
	if len(attachment) == 0 {
		return nil, nil
	}
	part, err := c.run(ctx, []string{string(attachment)})
	if err != nil {
		return nil, err
	}
	whole.takeRefusals(part)
	whole.takeChanges(part)
	// A policy that rewrote the text and not this may simply not know this shape.
	if whole.rewritten && !part.rewritten {
		return nil, nil
	}
	return asJSON(part.texts), nil
}

func asJSON(texts []string) jsontext.Value {
	if len(texts) != 1 || !jsontext.Value(texts[0]).IsValid(guard.Lenient()) {
		return nil
	}
	return jsontext.Value(texts[0])
}

// Redact shows the texts to the egress policies as if they were a result, and
// takes only their transforms. Whatever those change becomes a mask: these texts
// are shown for approval, where a replacement could pass for the value that is sent.
func (s *screen) Redact(ctx context.Context, texts []string) ([]string, error) {
	egress := s.chain(Egress)
	if s.err != nil || len(egress.entries) == 0 {
		return texts, s.err
	}
	egress.masksOnly = true
	ran, err := egress.run(ctx, texts)
	return ran.texts, err
}

// keepsShape tells a rewrite that masks values from one that filters or replaces a result.
func keepsShape(before, after []string) bool {
	return slices.EqualFunc(before, after, func(was, now string) bool {
		if jsontext.Value(was).Kind() != '{' || !gjson.Valid(was) {
			return true
		}
		return jsontext.Value(now).Kind() == '{' && gjson.Valid(now) && len(gjson.Parse(was).Map()) == len(gjson.Parse(now).Map())
	})
}
