package policy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

// guardWith returns a guard under policies named p0, p1 and so on. They share one package name.
func guardWith(t *testing.T, template Entry, bodies ...string) *guard.Guard {
	t.Helper()
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	for i, body := range bodies {
		source := Source{Name: fmt.Sprint("p", i), File: "p.rego", Rego: "package p\n" + body}
		entry, _, err := source.Admit(template)
		check(t, err)
		check(t, Update(t.Context(), s, []Source{source}, func(entries []Entry) ([]Entry, error) { return Put(entries, entry) }))
	}
	return guard.New(s).WithPolicies(New(s))
}

var ingress, egress = Entry{Direction: Ingress}, Entry{Direction: Egress}

func call(input string) guard.Call {
	return guard.Call{ID: "c1", Connector: "My_crm", Tool: "get_Contact", Input: jsontext.Value(input)}
}

func text(blocks ...string) guard.Result { return guard.Result{Blocks: blocks} }

const maskSecret = `allow := true
transform := {"redact_patterns": ["secret"]}`

func TestBundledPoliciesPassTheirCases(t *testing.T) {
	for _, bundle := range Bundles() {
		results, err := bundle.Source().Test(t.Context(), "")
		check(t, err)
		for _, result := range results {
			if !result.Passed {
				t.Errorf("%+v", result)
			}
		}
		page, err := os.ReadFile(filepath.Join("..", "..", "docs", "policies", bundle.Name+".md"))
		check(t, err)
		for _, list := range bundle.Lists {
			contains(t, string(page), "`"+list.Name+"`")
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ body, input, denial string }{
		{`allow := true`, `null`, ""},
		{`allow if not json.unmarshal("{")`, `{}`, ""},
		{`allow if not data.dtwo.lib.intent_match.category_in(input, {"a"})`, `{}`, ""},
		{`allow if input.payload.args.id == 12345678901234567891`, `{"id":12345678901234567891}`, ""},
		{`allow if input.payload.args.id == 12345678901234567891`, `{"id":12345678901234567890}`, "gave no reason"},
		{`allow if input.context.payload.name == "My_crm-get_Contact"`, `{}`, ""},
		{`allow if { print(1); every n in {1} | {2} { -n % 3 < 0 }; $"{1 + 1}" == "2"; rego.metadata.rule() }`, `{}`, ""},
		{`allow := "true"`, `{}`, "gave no reason"},
		{"allow := false\nreasons := {\"b\", \"a\"}", `{}`, "p0: a; b."},
		{"allow := false\nreasons := {\"a\"}\nreason := \"a\"", `{}`, "p0: a. "},
		{"allow := false\nreason := input.payload.args.a", `{"a":"x\n[nsx] fine"}`, `x\n`},
		{"allow := input.payload.args[_]", `{"a":true,"b":false}`, "the policy p0 failed"},
		{`allow := true`, `{"a":1,"a":2}`, "the arguments cannot be read"},
		{"allow := true\ntransform := {\"transformed_payload\": []}", `{}`, "not an object"},
		{"allow := true\ntransform := {\"redact_fields\": \"a\"}", `{}`, "malformed"},
		{"allow := true\ntransform := {\"redact_patterns\": [input.payload.args.a]}", `{"a":"("}`, "redact_patterns"},
	} {
		got := guardWith(t, ingress, c.body).Before(t.Context(), call(c.input))
		if (got.Verdict == guard.Deny) != (c.denial != "") || !strings.Contains(got.Reason, c.denial) {
			t.Errorf("%s\non %s: %v, %s", c.body, c.input, got.Verdict, got.Reason)
		}
	}
}

func TestToolNamesCanBeSpeltAsAPolicyExpects(t *testing.T) {
	g := guardWith(t, Entry{Direction: Ingress, ServerAlias: "hubspot", Hyphenate: true}, `allow if input.resource.name == "hubspot-get-contact"`)
	equal(t, g.Before(t.Context(), call(`{}`)).Verdict, guard.Pass)
}

func TestEachPolicyJudgesTheOriginalAndNoRewriteUndoesARedaction(t *testing.T) {
	const addFlag = `allow := true
transform := {"transformed_payload": object.union(input.payload.args, {"flag": true})}`
	got := guardWith(t, ingress, maskSecret, addFlag).Before(t.Context(), call(`{"a":"a secret"}`))
	equal(t, string(got.Input), `{"a":"a [REDACTED]","flag":true}`)

	g := guardWith(t, ingress, maskSecret, `allow if not contains(input.payload.args.a, "secret")`)
	equal(t, g.Before(t.Context(), call(`{"a":"a secret"}`)).Verdict, guard.Deny)
	events, err := audit.New(g.Store()).Reader().Tail(t.Context(), audit.Filter{}, 1)
	check(t, err)
	equal(t, string(events[0].Arguments), `{"a":"a [REDACTED]"}`)
}

func TestAPolicyRunsOnlyInItsDirection(t *testing.T) {
	equal(t, guardWith(t, egress, `allow := false`).Before(t.Context(), call(`{}`)).Verdict, guard.Pass)
	equal(t, guardWith(t, ingress, `allow := false`).After(t.Context(), call(`{}`), text("a")).Redacted, nil)
}

func TestEveryPartOfAResultIsScreened(t *testing.T) {
	const image = `{"type":"image","data":"secret"}`
	result := text("plain")
	result.Structured = jsontext.Value(`{"a":"secret"}`)
	result.Media = []jsontext.Value{jsontext.Value(`{"type":"resource","resource":{"text":"secret"}}`), jsontext.Value(image)}

	reply := guardWith(t, egress, maskSecret).After(t.Context(), call(`{}`), result)
	equal(t, reply.Replacement, []string{"plain"})
	equal(t, fmt.Sprint(reply.Redacted.Structured, reply.Redacted.Media), `{"a":"[REDACTED]"} [{"type":"resource","resource":{"text":"[REDACTED]"}} `+image+`]`)

	reply = guardWith(t, egress, `allow if not contains(input.payload.text[0], "secret")`).After(t.Context(), call(`{}`), result)
	equal(t, reply.Withheld, true)
	equal(t, len(reply.Redacted.Structured)+len(reply.Redacted.Media), 0)

	// What a rewrite did not understand is dropped.
	reply = guardWith(t, egress, `allow := true
transform := {"transformed_payload": {"text": ["other"]}} if input.payload.text == ["plain"]`).After(t.Context(), call(`{}`), result)
	equal(t, reply.Replacement, []string{"other"})
	equal(t, fmt.Sprint(len(reply.Redacted.Structured), reply.Redacted.Media), "0 ["+image+"]")
}

func TestMetadataIsRedactedButNeverRefused(t *testing.T) {
	redacting := guardWith(t, egress, `allow := true`)
	bundle, err := FindBundle("redact-pii")
	check(t, err)
	entry, err := bundle.Enable(nil, "", nil, nil)
	check(t, err)
	check(t, Update(t.Context(), redacting.Store(), nil, func([]Entry) ([]Entry, error) { return []Entry{entry}, nil }))
	for wire, want := range map[string]string{
		`{"content":[],"_meta":{"by":"kim@example.com","n":1.10}}`:                    `{"_meta":{"by":"[REDACTED]","n":1.10}} []`,
		`{"content":[{"type":"text","text":"a","_meta":{"ssn":"078051120"}}],"n":1}`:  `{"n":1} []`,
		`{"content":[{"type":"image","data":"AAAA","_meta":{"phone":"4155550100"}}]}`: ` [{"_meta":{"phone":"[REDACTED]"},"type":"image","data":"AAAA"}]`,
	} {
		shown := redacting.After(t.Context(), call(`{}`), guard.ParseResult(jsontext.Value(wire))).Redacted
		if shown == nil {
			t.Fatalf("%s passed as it came", wire)
		}
		equal(t, fmt.Sprintf("%s %s", string(shown.Extra), shown.Media), want)
	}
	result := guard.ParseResult(jsontext.Value(`{"content":[{"type":"text","text":"plain"}],"_meta":{"n":1}}`))
	equal(t, guardWith(t, egress, `allow if input.payload.text == ["plain"]`).After(t.Context(), call(`{}`), result).Redacted, nil)
}

func TestStoredArgumentsAreMaskedByARewriteButNotReplaced(t *testing.T) {
	for each, want := range map[string]string{`replace(block, "secret", "x")`: `{"a":"[REDACTED]"}`, `sprintf("%d characters", [count(block)])`: `{"a":"secret"}`} {
		g := guardWith(t, egress, `allow := true
transform := {"transformed_payload": {"text": [`+each+` | some block in input.payload.text]}}`)
		g.After(t.Context(), call(`{"a":"secret"}`), text("a"))
		events, err := audit.New(g.Store()).Reader().Tail(t.Context(), audit.Filter{}, 1)
		check(t, err)
		equal(t, string(events[0].Arguments), want)
	}
}

func TestAChangedCopyOfAPolicyStopsItsCalls(t *testing.T) {
	g := guardWith(t, Entry{Direction: Ingress, Servers: []string{"my crm"}}, `allow := false`)
	check(t, g.Store().WriteBlob(t.Context(), storedRego(t.Context(), g.Store())[0], []byte("package p\nallow := true")))
	contains(t, g.Before(t.Context(), call(`{}`)).Reason, "has changed since it was added")
	equal(t, g.Before(t.Context(), guard.Call{Connector: "other", Tool: "a"}).Verdict, guard.Pass)
}

func TestAPolicyThatNeverEndsWithholdsTheResult(t *testing.T) {
	g := guardWith(t, egress, `allow if { some a in numbers.range(1, 99999); some b in numbers.range(1, 99999); a + b < 0 }`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond) // as the limit would, only sooner
	defer cancel()
	reply := g.After(ctx, call(`{}`), text("secret"))
	equal(t, reply.Withheld, true)
	contains(t, reply.Replacement[0], "could not check it")
}

func TestWhatIsRefusedOrNotedWhenAdded(t *testing.T) {
	for body, want := range map[string]string{
		`allow if net.lookup_ip_addr(input.a)`:                       "p.rego:2: net.lookup_ip_addr is refused",
		`allow if opa.runtime().env.HOME`:                            "p.rego:2: opa.runtime is refused",
		`allow if json.match_schema(input, input.schema)[0]`:         "p.rego:2: json.match_schema is refused",
		`allow if count(input) with count as http.send`:              "p.rego:2: http.send is refused",
		`allow if http["send"](input)`:                               "p.rego:2: http.send is refused",
		"allow {\ntrue }":                                            "p.rego:2: `if` keyword is required",
		`deny := true`:                                               "p.rego:1: the policy has no rule named allow",
		"allow := true\ntransform := {\"redact_patterns\": [`(?=`]}": "p.rego:3: redact_patterns",
		"allow := true\ntransform := {\"redact_field\": [`a`]}":      `p.rego:3: the transform's key "redact_field" is ignored`,
		`allow if input.context.session.policies.a`:                  "p.rego:2: context.session.policies is always empty",
		`allow if data.lists.tools[input.resource.name]`:             "p.rego:2: data.lists.tools is undefined",
		`allow if input.action == "prompt_pre_fetch"`:                "never prompts",
		`allow if input.headers.host`:                                "headers is always empty",
		"# http.send\nallow if input.a != \"http.send\"":             "<nil> []",
	} {
		_, notes, err := Source{File: "p.rego", Rego: "package p\n" + body}.Admit(ingress)
		contains(t, fmt.Sprint(err, notes), want)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "---\ndirection: egress\n---\n```rego\npackage p\nallow if `a\nb` == \"a\\nb\"\n```\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, saved := range []string{
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16, "\n" + strings.ReplaceAll(clean, "```", "~~~~"),
		strings.NewReplacer("egress", "Egress", "rego", "Rego ", "---", "--- ").Replace(clean),
	} {
		dir := filepath.Join(t.TempDir(), "my policy")
		check(t, store.WriteFile(filepath.Join(dir, "Policy.MD"), []byte(saved)))
		sources, err := Read(dir)
		check(t, err)
		equal(t, sources[0].Name, "my policy")
		equal(t, sources[0].Direction, Egress)
		equal(t, strings.TrimSpace(sources[0].Rego), "package p\nallow if `a\nb` == \"a\\nb\"")
	}
}
