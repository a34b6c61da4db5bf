package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/audit"
	"nsx/internal/op"
	"nsx/internal/policy"
	"nsx/internal/table"
)

func init() {
	var bundles strings.Builder
	for _, bundle := range policy.Bundles() {
		fmt.Fprintf(&bundles, "\n%s: %s.\n    %s", bundle.Name, bundle.Summary, bundle.Usage())
	}
	declared.Add(op.Operation{
		Name: "policy add", Args: "FILE|DIR:path", Summary: "Put a .rego file, a policy.md or a folder of them in force",
		Help: `It is compiled and copied, and named after its file or the folder of a policy.md.
If a bundled policy or another file has that name, the folder above goes in front: hubspot-redact-pii.
Replacing a policy, by adding its changed file or by --name, needs a person at a terminal.`,
		Example: "  nsx policy add no-deletes.rego --direction ingress --server crm\n  nsx policy add policies/notion",
		NoTool:  forAdmins, Func: op.Do(addPolicies),
	}, op.Operation{
		Name: "policy enable", Args: "NAME:bundled", Summary: "Put a bundled policy in force, or change its lists",
		Help: "Lists and servers that you leave out stay as they are.\nA change that lets more through needs a person at a terminal.\n" + bundles.String(),
		Example: `  nsx policy enable redact-pii
  nsx policy enable allow-known-tools --server notion --set tools=notion-search,notion-fetch
  nsx policy enable fence-data-sources --set sources=employee,paycheck --set groups=hr`,
		NoTool: forAdmins, Complete: completeBundles, Func: op.Do(enablePolicy),
	}, op.Operation{
		Name: "policy remove", Aliases: []string{"disable"}, Args: "NAME", Summary: "Take a policy out of force; needs a person at a terminal",
		NoTool: forAdmins, Func: op.Do(removePolicy),
	}, op.Operation{
		Name: "policy list", Summary: "List the policies in force, in their order, and the bundled ones that are off",
		ReadOnly: true, NoTool: forAdmins, Func: op.Do(listPolicies),
	})
}

func completeBundles(context.Context, *op.Env, []string) (names []string) {
	for _, bundle := range policy.Bundles() {
		names = append(names, bundle.Name)
	}
	return names
}

// ServerChoice is the part of a request that says which servers a policy is for.
type ServerChoice struct {
	Server []string `json:"server,omitzero" help:"the {servers} to cover, as in mcp__NAME__tool; all if left out"`
}

// servers takes --connector for --server, as every other command does.
func (c ServerChoice) servers(env *op.Env) []string {
	all := strings.Split(strings.Join(append(c.Server, env.Connector), ","), ",")
	return slices.DeleteFunc(all, func(name string) bool { return strings.TrimSpace(name) == "" })
}

// policyChange is what a change to the policies did.
type policyChange struct {
	Policies []policy.Entry `json:"policies"`
	Notes    []string       `json:"notes"`
}

func (c policyChange) answer(verb string, err error) (op.Answer, error) {
	if _, isChoice := errors.AsType[policy.ChoiceError](err); isChoice {
		return nil, op.Usage(err)
	}
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, entry := range c.Policies {
		fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("%s %s (%s, servers: %s) %s", verb, entry.Name, entry.Direction, entry.Scope(), entry.Lists())))
	}
	for _, note := range c.Notes {
		fmt.Fprintln(&text, "Note:", note)
	}
	return op.Text(c, "%s", text.String()), nil
}

type addPolicyRequest struct {
	Path      string `json:"path" help:"a file or a folder"`
	Direction string `json:"direction,omitzero" help:"ingress for calls, egress for results (default: as the policy declares)"`
	ServerChoice
	Name        string `json:"name,omitzero" help:"another name for the policy"`
	ServerAlias string `json:"server_alias,omitzero" help:"the server's name as the policy expects it in tool names"`
	Hyphenate   bool   `json:"hyphenate,omitzero" help:"give the policy tool names in lower case, with - for _"`
}

// addPolicies puts all the policies of a path in force, or none.
func addPolicies(ctx context.Context, env *op.Env, request addPolicyRequest) (op.Answer, error) {
	direction, err := policy.ParseDirection(request.Direction)
	if err != nil {
		return nil, op.Usage(err)
	}
	template := policy.Entry{Name: request.Name, Direction: direction, Servers: request.servers(env), ServerAlias: request.ServerAlias, Hyphenate: request.Hyphenate}
	sources, err := policy.Read(request.Path)
	if err != nil {
		return nil, err
	}
	var added policyChange
	for _, source := range sources {
		entry, notes, err := source.Admit(template)
		if err != nil {
			return added.answer("", err)
		}
		if at := policy.Index(added.Policies, entry.Name); at >= 0 && request.Name != "" {
			return nil, fmt.Errorf("%s and %s would both be named %q; leave --name out, or add them one by one", added.Policies[at].File, entry.File, entry.Name)
		}
		added.Policies = append(added.Policies, entry)
		added.Notes = append(added.Notes, notes...)
	}
	admitted, renamed := added.Policies, []string(nil)
	err = changePolicies(ctx, env, "add", sources, func(entries []policy.Entry) ([]policy.Entry, error) {
		if request.Name == "" {
			added.Policies, renamed = policy.Named(entries, admitted)
		}
		for _, entry := range added.Policies {
			entries, err = policy.Put(entries, entry)
			if err != nil {
				return nil, err
			}
		}
		return entries, nil
	})
	added.Notes = append(added.Notes, renamed...)
	return added.answer("Added", err)
}

type enablePolicyRequest struct {
	Bundled string `json:"bundled" help:"the bundled policy"`
	ServerChoice
	Set  []string `json:"set,omitzero" help:"one of the policy's lists, as {KEY=A,B}; an empty value resets it"`
	Name string   `json:"name,omitzero" help:"another name, to run the policy a second time with other lists"`
}

func enablePolicy(ctx context.Context, env *op.Env, request enablePolicyRequest) (op.Answer, error) {
	bundle, err := policy.FindBundle(request.Bundled)
	if err != nil {
		return nil, op.Usage(err)
	}
	var entry policy.Entry
	err = changePolicies(ctx, env, "enable", nil, func(entries []policy.Entry) (_ []policy.Entry, err error) {
		entry, err = bundle.Enable(entries, request.Name, request.servers(env), request.Set)
		if err != nil {
			return nil, err
		}
		return policy.Put(entries, entry)
	})
	enabled := policyChange{Policies: []policy.Entry{entry}}
	if len(entry.Settings["groups"]) > 0 {
		enabled.Notes = append(enabled.Notes, "Groups count only for callers that the gateway has verified.")
	}
	if entry.Direction == policy.Egress {
		enabled.Notes = append(enabled.Notes, "What nsx stored before now stays as it is.")
	}
	return enabled.answer("Enabled", err)
}

type removePolicyRequest struct {
	Name string `json:"name" help:"a policy in force"`
}

func removePolicy(ctx context.Context, env *op.Env, request removePolicyRequest) (op.Answer, error) {
	var removed policyChange
	err := changePolicies(ctx, env, "remove", nil, func(entries []policy.Entry) ([]policy.Entry, error) {
		at := policy.Index(entries, request.Name)
		if at < 0 {
			return nil, fmt.Errorf("no policy named %q is in force; see `nsx policy list`", request.Name)
		}
		removed.Policies = []policy.Entry{entries[at]}
		return slices.Delete(entries, at, at+1), nil
	})
	return removed.answer("Removed", err)
}

func changePolicies(ctx context.Context, env *op.Env, verb string, sources []policy.Source, change func([]policy.Entry) ([]policy.Entry, error)) error {
	current, err := policy.InForce(ctx, env.Guard.Store())
	if err != nil {
		return err
	}
	proposed, err := change(slices.Clone(current))
	if err != nil {
		return err
	}
	// Asked before the lock is taken: a person may leave the question open for long.
	approved := policy.Loosened(current, proposed)
	if len(approved) > 0 {
		if err := env.Shell.Confirm(strings.Join(approved, " and ")); err != nil {
			return err
		}
	}
	err = policy.Update(ctx, env.Guard.Store(), sources, func(before []policy.Entry) ([]policy.Entry, error) {
		after, err := change(slices.Clone(before))
		if err != nil {
			return nil, err
		}
		if !slices.Equal(policy.Loosened(before, after), approved) {
			return nil, errors.New("the policies changed meanwhile; run the command again")
		}
		return after, unlessTightening(env, auditPolicies(ctx, env, verb, before, after), approved)
	})
	return env.Guard.Store().Explain("", err)
}

func auditPolicies(ctx context.Context, env *op.Env, verb string, before, after []policy.Entry) error {
	was, now := policy.Differences(before, after), policy.Differences(after, before)
	var names []string
	for _, entry := range slices.Concat(was, now) {
		names = append(names, entry.Name)
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	arguments, err := json.Marshal(map[string][]policy.Entry{"before": was, "after": now}, json.Deterministic(true))
	if err != nil {
		return err
	}
	return audit.New(env.Guard.Store()).Append(ctx, audit.Event{
		Kind: audit.Policy, Session: env.Session, Arguments: arguments,
		Message: verb + " " + strings.Join(slices.Compact(names), ", "),
	})
}

func listPolicies(ctx context.Context, env *op.Env, _ struct{}) (op.Answer, error) {
	entries, err := policy.InForce(ctx, env.Guard.Store())
	if err != nil {
		return nil, err
	}
	var rows [][]string
	var notes []string
	for _, entry := range entries {
		state, detail := "on", entry.File
		if entry.Bundled != "" {
			detail = strings.TrimSpace("bundled " + entry.Lists())
		}
		if _, err := entry.Source(ctx, env.Guard.Store()); err != nil {
			state, notes = "damaged", append(notes, fmt.Sprintf("%s stops every call that it covers: %v.", entry.Name, err))
		}
		rows = append(rows, []string{entry.Name, state, string(entry.Direction), entry.Scope(), detail})
	}
	for _, bundle := range policy.Bundles() {
		if !slices.ContainsFunc(entries, func(entry policy.Entry) bool { return entry.Bundled == bundle.Name }) {
			rows = append(rows, []string{bundle.Name, "off", string(bundle.Direction), "", bundle.Summary})
		}
	}
	listing := table.OfText([]string{"name", "state", "direction", "servers", "detail"}, rows...)
	listing.Notes = notes
	return op.Table{Table: listing}, nil
}
