package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"

	"nsx/internal/store"
)

// testCase is one entry of a tests.yaml.
type testCase struct {
	Description string `yaml:"description"`
	Input       any    `yaml:"input"`
	Output      struct {
		Result string         `yaml:"expectedResult"`
		Reason *string        `yaml:"expectedReason"`
		Stray  map[string]any `yaml:",inline"`
	} `yaml:"output"`
	TransformApplied *bool          `yaml:"transformApplied"`
	Transform        map[string]any `yaml:"transform"`
	PayloadContains  map[string]any `yaml:"transformedArgsContain"`
}

// CaseResult is how a policy did on one case.
type CaseResult struct {
	Policy      string `json:"policy"`
	Description string `json:"description"`
	Passed      bool   `json:"passed"`
	Failure     string `json:"failure,omitzero"`
}

// ErrNoTests means that a policy has no tests.yaml beside it.
var ErrNoTests = errors.New("there is no tests.yaml beside it; write one, or name one with --tests")

// Test runs the cases of a file, or else of the tests.yaml beside the policy.
// A case's input goes to the policy as written, and no transform is applied.
func (s Source) Test(ctx context.Context, file string) ([]CaseResult, error) {
	cases, err := s.cases(file)
	if err != nil {
		return nil, err
	}
	compiled, err := compile(s)
	if err != nil {
		return nil, err
	}
	var results []CaseResult
	for i, c := range cases {
		result := CaseResult{Policy: s.Name, Description: cmp.Or(c.Description, fmt.Sprint("case ", i+1)), Passed: true}
		if err := c.run(ctx, compiled); err != nil {
			result.Passed, result.Failure = false, err.Error()
		}
		results = append(results, result)
	}
	return results, nil
}

func (s Source) cases(file string) (cases []testCase, err error) {
	text := s.tests
	if file != "" || text == "" {
		beside := filepath.Join(filepath.Dir(s.File), "tests.yaml")
		if text, err = readText(cmp.Or(file, beside)); file == "" && errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", s.File, ErrNoTests)
		} else if err != nil {
			return nil, err
		}
		file = cmp.Or(file, beside)
	}
	if err = yaml.Unmarshal([]byte(text), &cases); err == nil && len(cases) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("%s must be a list of cases: %w", file, err)
	}
	return cases, nil
}

func (c testCase) run(ctx context.Context, compiled *program) error {
	want, known := map[string]string{"allow": "true", "deny": "false"}[strings.ToLower(c.Output.Result)]
	if !known {
		return errors.New("output.expectedResult must be allow or deny")
	}
	// Left there, a check would never run and its case would pass.
	for _, key := range []string{"transformApplied", "transform", "transformedArgsContain"} {
		if _, stray := c.Output.Stray[key]; stray {
			return fmt.Errorf("%s belongs beside output, not inside it", key)
		}
	}
	input, err := ast.InterfaceToValue(c.Input)
	if err != nil {
		return fmt.Errorf("its input is not JSON: %w", err)
	}
	output, err := within(ctx, timeLimit(nil), func(ctx context.Context) (Output, error) { return compiled.evaluate(ctx, input) })
	if err != nil {
		return err
	}
	if string(output.Allow) != want {
		return fmt.Errorf("allow is %s, want %s", orUndefined(output.Allow), want)
	}
	var reason string
	_ = json.Unmarshal(output.Reason, &reason) // a reason that is no text is none
	if want := c.Output.Reason; want != nil && (!strings.Contains(reason, *want) || *want == "" && reason != "") {
		return fmt.Errorf("reason is %s, want %q", orUndefined(output.Reason), *want)
	}
	return c.checkTransform(output.Transform)
}

func (c testCase) checkTransform(raw jsontext.Value) error {
	var transform, payload map[string]jsontext.Value
	_ = json.Unmarshal(raw, &transform) // what is no object has no keys
	_ = json.Unmarshal(transform["transformed_payload"], &payload)
	if want := c.TransformApplied; want != nil && *want != (len(transform) > 0) {
		return fmt.Errorf("transform is %s, but transformApplied is %t", orUndefined(raw), *want)
	}
	return cmp.Or(checkKeys("transform", transform, c.Transform), checkKeys("transformed_payload", payload, c.PayloadContains))
}

func checkKeys(what string, got map[string]jsontext.Value, wanted map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		want, err := json.Marshal(wanted[key], json.Deterministic(true))
		if err != nil {
			return err
		}
		if !sameJSON(got[key], want) {
			return fmt.Errorf("%s.%s is %s, want %s", what, key, orUndefined(got[key]), want)
		}
	}
	return nil
}

func orUndefined(value jsontext.Value) string { return cmp.Or(string(value), "undefined") }

// Find returns the policies that a target stands for: a path, the name of a
// policy in force or of a bundled one, or with "" all that are in force.
func Find(ctx context.Context, s *store.Store, target string) ([]Source, error) {
	if _, err := os.Stat(target); err == nil {
		return Read(target)
	}
	entries, err := InForce(ctx, s)
	if err != nil {
		return nil, err
	}
	if at := Index(entries, target); at >= 0 {
		entries = entries[at : at+1]
	} else if bundle, err := FindBundle(target); err == nil {
		return []Source{bundle.Source()}, nil
	} else if target != "" {
		return nil, fmt.Errorf("%q is neither a file, a folder nor a policy; see `nsx policy list`", target)
	}
	sources := make([]Source, len(entries))
	for i, entry := range entries {
		if sources[i], err = entry.Source(ctx, s); err != nil {
			return nil, err
		}
	}
	return sources, nil
}
