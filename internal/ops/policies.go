package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/audit"
	"nsx/internal/policy"
	"nsx/internal/table"
)

// Approve gets a person's yes to the ways in which a change loosens the guard.
type Approve func(loosened []string) error

// PolicyChange is what a change to the policies did.
type PolicyChange struct {
	Policies []policy.Entry `json:"policies"`
	Notes    []string       `json:"notes"`
}

// AddPolicies puts the policies of a file or folder in force: all of them, or
// none. The template holds what the user chose for them.
func (o Ops) AddPolicies(ctx context.Context, path string, template policy.Entry, approve Approve) (PolicyChange, error) {
	sources, err := policy.Read(path)
	if err != nil {
		return PolicyChange{}, err
	}
	var added PolicyChange
	for _, source := range sources {
		entry, notes, err := source.Admit(template)
		if err != nil {
			return PolicyChange{}, err
		}
		if at := policy.Index(added.Policies, entry.Name); at >= 0 {
			return PolicyChange{}, fmt.Errorf("%s and %s would both be named %q; add them one by one, with --name", added.Policies[at].File, entry.File, entry.Name)
		}
		added.Policies, added.Notes = append(added.Policies, entry), append(added.Notes, notes...)
	}
	return added, o.changePolicies(ctx, "add", sources, approve, func(entries []policy.Entry) ([]policy.Entry, error) {
		for _, entry := range added.Policies {
			if entries, err = policy.Put(entries, entry); err != nil {
				return nil, err
			}
		}
		return entries, nil
	})
}

// EnablePolicy puts a bundled policy in force, or changes its lists or servers.
func (o Ops) EnablePolicy(ctx context.Context, bundle policy.Bundle, name string, servers, assignments []string, approve Approve) (PolicyChange, error) {
	var entry policy.Entry
	err := o.changePolicies(ctx, "enable", nil, approve, func(entries []policy.Entry) (_ []policy.Entry, err error) {
		if entry, err = bundle.Enable(entries, name, servers, assignments); err != nil {
			return nil, err
		}
		return policy.Put(entries, entry)
	})
	enabled := PolicyChange{Policies: []policy.Entry{entry}}
	if len(entry.Settings["groups"]) > 0 {
		enabled.Notes = append(enabled.Notes, "Groups count only for callers that the gateway has verified.")
	}
	if entry.Direction == policy.Egress {
		enabled.Notes = append(enabled.Notes, "What nsx stored before now stays as it is.")
	}
	return enabled, err
}

// RemovePolicy takes a policy out of force.
func (o Ops) RemovePolicy(ctx context.Context, name string, approve Approve) (PolicyChange, error) {
	var removed PolicyChange
	err := o.changePolicies(ctx, "remove", nil, approve, func(entries []policy.Entry) ([]policy.Entry, error) {
		at := policy.Index(entries, name)
		if at < 0 {
			return nil, fmt.Errorf("no policy named %q is in force; see `nsx policy list`", name)
		}
		removed.Policies = []policy.Entry{entries[at]}
		return slices.Delete(entries, at, at+1), nil
	})
	return removed, err
}

func (o Ops) changePolicies(ctx context.Context, verb string, sources []policy.Source, approve Approve, change func([]policy.Entry) ([]policy.Entry, error)) error {
	current, err := policy.InForce(o.Store.Path())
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
		if err := approve(approved); err != nil {
			return err
		}
	}
	err = policy.Update(o.Store.Path(), sources, func(before []policy.Entry) ([]policy.Entry, error) {
		after, err := change(slices.Clone(before))
		if err != nil {
			return nil, err
		}
		if !slices.Equal(policy.Loosened(before, after), approved) {
			return nil, errors.New("the policies changed meanwhile; run the command again")
		}
		return after, o.unlessTightening(o.auditPolicies(ctx, verb, before, after), approved)
	})
	return o.Store.Explain("", err)
}

func (o Ops) auditPolicies(ctx context.Context, verb string, before, after []policy.Entry) error {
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
	return audit.New(o.Store).Append(ctx, audit.Event{
		Kind: audit.Policy, Session: o.Session, Arguments: arguments,
		Message: verb + " " + strings.Join(slices.Compact(names), ", "),
	})
}

// Policies lists the policies in force, in their order, and then the bundled ones that are off.
func (o Ops) Policies() (*table.Table, error) {
	entries, err := policy.InForce(o.Store.Path())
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
		if _, err := entry.Source(o.Store.Path()); err != nil {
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
	return listing, nil
}

// PolicyTests is the outcome of some policies' cases.
type PolicyTests struct {
	Passed int                 `json:"passed"`
	Failed int                 `json:"failed"`
	Cases  []policy.CaseResult `json:"cases"`
	Notes  []string            `json:"notes"`
}

// TestPolicies runs the cases of the policies that a name or a path stands
// for, or with "" of all that are in force. Among several, one without cases is only noted.
func (o Ops) TestPolicies(ctx context.Context, target, testsFile string) (PolicyTests, error) {
	var tests PolicyTests
	sources, err := policy.Find(o.Store.Path(), target)
	if err != nil {
		return tests, err
	}
	for _, source := range sources {
		cases, err := source.Test(ctx, testsFile)
		if errors.Is(err, policy.ErrNoTests) && len(sources) > 1 {
			tests.Notes = append(tests.Notes, source.Name+" has no tests.yaml.")
		} else if err != nil {
			return tests, err
		}
		tests.Cases = append(tests.Cases, cases...)
	}
	if len(tests.Cases) == 0 {
		return tests, errors.New("there are no cases to run; name a policy, or a folder with a tests.yaml")
	}
	for _, result := range tests.Cases {
		if result.Passed {
			tests.Passed++
		}
	}
	tests.Failed = len(tests.Cases) - tests.Passed
	return tests, nil
}
