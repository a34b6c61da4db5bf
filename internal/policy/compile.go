package policy

import (
	"bytes"
	"context"
	stdjson "encoding/json" // OPA's values hold its Number
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// intentLibrary is the library that the contract's gateway ships, as it answers with intents switched off.
const intentLibrary = `package dtwo.lib.intent_match
current_intent(_) := null if false
current_category(_) := null if false
category_in(_, _) := false
is_platform_set_intent(_) := false`

// reachesOut reports whether a built-in function can touch the network, files
// or the environment. The schema functions follow a $ref to a URL or a file.
func reachesOut(name string) bool {
	return slices.Contains([]string{"http.send", "net.lookup_ip_addr", "opa.runtime", "json.match_schema", "json.verify_schema"}, name)
}

var allCapabilities = sync.OnceValue(func() *ast.Capabilities { return ast.CapabilitiesForThisVersion() })

// capabilitiesFor leaves those functions out, so that no spelling of a call
// compiles. It also leaves out those that the Rego never names: declaring all
// of them is a good part of the time that a small policy takes to compile.
func capabilitiesFor(rego string) *ast.Capabilities {
	own := *allCapabilities()
	own.AllowNet = []string{}
	own.Builtins = slices.DeleteFunc(slices.Clone(own.Builtins), func(builtin *ast.Builtin) bool {
		isImplied := builtin.Infix != "" || strings.HasPrefix(builtin.Name, "internal.")
		lastPart := builtin.Name[strings.LastIndexByte(builtin.Name, '.')+1:]
		return reachesOut(builtin.Name) || !isImplied && !strings.Contains(rego, lastPart)
	})
	return &own
}

// program is one policy, compiled alone: two may share a package name.
type program struct {
	source   Source
	module   *ast.Module
	compiler *ast.Compiler
}

// recompile is compile for Rego that passed it when it was added. It leaves out
// the stages that only check, since a hook pays for it on every call.
func recompile(source Source) (*program, error) {
	return compile(source, ast.StageCheckVoidCalls, ast.StageCheckRuleConflicts, ast.StageCheckRecursion,
		ast.StageCheckTypes, ast.StageBuildRequiredCapabilities)
}

func compile(source Source, skipped ...ast.StageID) (*program, error) {
	capabilities := capabilitiesFor(source.Rego)
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities}
	module, err := ast.ParseModuleWithOpts(source.File, source.Rego, options)
	if err != nil {
		return nil, located(source, err)
	}
	p := &program{source: source, module: module, compiler: ast.NewCompiler().WithCapabilities(capabilities).WithSkipStages(skipped...)}
	modules := map[string]*ast.Module{"policy": module}
	if strings.Contains(source.Rego, "dtwo") {
		modules["intents"] = ast.MustParseModuleWithOpts(intentLibrary, options)
	}
	p.compiler.Compile(modules)
	if !p.compiler.Failed() {
		return p, nil
	}
	err = located(source, p.compiler.Errors)
	ast.WalkRefs(module, func(ref ast.Ref) bool {
		if reachesOut(ref.String()) {
			err = p.errorAt(ref[0].Location, "%v is refused, because a policy has no access to the network, files or the environment", ref)
		}
		return false
	})
	return nil, err
}

func (p *program) errorAt(location *ast.Location, format string, args ...any) error {
	return located(p.source, ast.Errors{{Location: location, Message: fmt.Sprintf(format, args...)}})
}

// located words the first of OPA's errors as file:line: message.
func located(source Source, err error) error {
	faults, _ := errors.AsType[ast.Errors](err)
	if fault, isSingle := errors.AsType[*ast.Error](err); isSingle && faults == nil {
		faults = ast.Errors{fault}
	}
	if len(faults) == 0 {
		return fmt.Errorf("%s: %w", source.File, err)
	}
	line := 1
	if location := faults[0].Location; location != nil {
		line = max(location.Row, line)
	}
	return fmt.Errorf("%s:%d: %s", source.File, line, faults[0].Message)
}

// Output is what a policy answered, as JSON. A rule that is undefined is nil.
type Output struct {
	Allow     jsontext.Value `json:"allow,omitzero"`
	Reason    jsontext.Value `json:"reason,omitzero"`
	Reasons   jsontext.Value `json:"reasons,omitzero"`
	Transform jsontext.Value `json:"transform,omitzero"`
}

// evaluate asks for the contract's four rules, and so computes no helper that they do not need.
func (p *program) evaluate(ctx context.Context, input ast.Value) (output Output, err error) {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	data, cache, answer := inmem.New(), topdown.NewVirtualCache(), ast.VarTerm("answer")

	err = storage.Txn(ctx, data, storage.TransactionParams{}, func(txn storage.Transaction) error {
		for name, value := range map[string]*jsontext.Value{
			"allow": &output.Allow, "reason": &output.Reason, "reasons": &output.Reasons, "transform": &output.Transform,
		} {
			rule := ast.NewTerm(p.module.Package.Path.Append(ast.StringTerm(name)))
			found, err := topdown.NewQuery(ast.NewBody(ast.Equality.Expr(rule, answer))).
				WithCompiler(p.compiler).WithStore(data).WithTransaction(txn).
				WithInput(ast.NewTerm(input)).WithVirtualCache(cache).WithCancel(cancel).Run(ctx)
			if err == nil && len(found) > 0 {
				*value, err = toJSON(found[0][answer.Value.(ast.Var)].Value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return output, err
}

// toJSON writes a set as an array, and numbers as they were read.
func toJSON(value ast.Value) (jsontext.Value, error) {
	plain, err := ast.JSONWithOpt(value, ast.JSONOpt{SortSets: true})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := stdjson.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(plain)
	return bytes.TrimSpace(out.Bytes()), err
}

func fromJSON(value jsontext.Value) (ast.Value, error) {
	return ast.ValueFromReader(bytes.NewReader(value))
}
