package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

func ruleName(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

// namedDirection reads the convention app.direction.purpose in a package's name.
func (p *program) namedDirection() Direction {
	parts := strings.Split(p.module.Package.Path.String(), ".")
	switch ingress, egress := slices.Contains(parts, string(Ingress)), slices.Contains(parts, string(Egress)); {
	case ingress == egress:
		return ""
	case ingress:
		return Ingress
	}
	return Egress
}

// checkOutputs refuses a policy that would fail on every call.
func (p *program) checkOutputs() (err error) {
	if !slices.ContainsFunc(p.module.Rules, func(rule *ast.Rule) bool { return ruleName(rule) == "allow" }) {
		return p.errorAt(p.module.Package.Location, "the policy has no rule named allow, so it would deny every call; one that only transforms needs `default allow := true`")
	}
	ast.WalkTerms(p.module, func(term *ast.Term) bool {
		object, ok := term.Value.(ast.Object)
		if !ok || object.Get(ast.StringTerm("redact_patterns")) == nil {
			return false
		}
		if patterns, ok := object.Get(ast.StringTerm("redact_patterns")).Value.(*ast.Array); ok {
			patterns.Foreach(func(pattern *ast.Term) {
				text, _ := pattern.Value.(ast.String) // a computed pattern is checked when it is used
				if _, fault := regexp.Compile(string(text)); fault != nil {
					err = p.errorAt(pattern.Location, "redact_patterns: %v", fault)
				}
			})
		}
		return false
	})
	return err
}

// gaps tells of each part of the contract that the policy uses and nsx lacks.
func (p *program) gaps() (notes []string) {
	var told []string
	tell := func(location *ast.Location, gap string) {
		if gap != "" && location != nil && !slices.Contains(told, gap) {
			told = append(told, gap)
			notes = append(notes, fmt.Sprintf("%s:%d: %s.", p.source.File, location.Row, gap))
		}
	}
	for _, rule := range p.module.Rules {
		if ruleName(rule) == "session_writes" {
			tell(rule.Location, "session_writes is ignored, because nsx keeps no session state for policies")
		}
		if rule.Head.Value == nil || ruleName(rule) != "transform" {
			continue
		}
		if object, ok := rule.Head.Value.Value.(ast.Object); ok {
			for _, key := range object.Keys() {
				tell(key.Location, transformGap(key))
			}
		}
	}
	ast.WalkTerms(p.module, func(term *ast.Term) bool {
		switch value := term.Value.(type) {
		case ast.Ref:
			tell(term.Location, p.referenceGap(value))
		case ast.String:
			tell(term.Location, inputGap(string(value)))
		}
		return false
	})
	return notes
}

func transformGap(key *ast.Term) string {
	known := []string{"transformed_payload", "redact_patterns", "redact_fields", "redact_kinds", "replacement"}
	if name, ok := key.Value.(ast.String); !ok || slices.Contains(known, string(name)) {
		return ""
	}
	return fmt.Sprintf("the transform's key %v is ignored; the keys are %s", key, strings.Join(known, ", "))
}

func (p *program) referenceGap(ref ast.Ref) string {
	switch path := ref.String(); {
	case strings.HasPrefix(path, "data.dtwo"):
		return "nsx has no intents, so data.dtwo.lib.intent_match finds none"
	case strings.HasPrefix(path, "data.") && !ref.HasPrefix(p.module.Package.Path):
		return fmt.Sprintf("%v is undefined, because each policy runs alone and without data", ref.StringPrefix())
	case path == "input.tool_metadata.url":
		return inputGap("auth_type")
	case strings.HasPrefix(path, "input.") && strings.Contains(path, ".headers"):
		return "headers is always empty"
	}
	return ""
}

// inputGap goes by a key's name alone, because policies also reach keys through object.get.
func inputGap(name string) string {
	switch name {
	case "session":
		return "context.session.policies is always empty, because nsx keeps no session state for policies"
	case "claims":
		return "subject.claims is empty unless the gateway has verified the caller, so through hooks nobody is in a group"
	case "input_schema", "auth_type", "gateway_id":
		return "tool_metadata holds only the tool's name"
	case "request_ip":
		return `request_ip is always "unknown"`
	case "gateway_metadata":
		return "gateway_metadata is always null"
	case "prompt_pre_fetch", "prompt_post_fetch", "resource_pre_fetch", "resource_post_fetch":
		return "policies see only tools, never prompts or resources"
	}
	return ""
}
