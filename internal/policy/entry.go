// Package policy runs an organisation's Rego policies on the calls and results
// of any MCP server. It follows the input and outputs of DTwo's gateway, so
// that policies written for it run unchanged.
package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nsx/internal/config"
)

// Direction says whether a policy sees calls or results.
type Direction string

// The directions, in the contract's words.
const (
	Ingress Direction = "ingress"
	Egress  Direction = "egress"
)

// ParseDirection reads a direction in any letter case. An empty one stays empty.
func ParseDirection(text string) (Direction, error) {
	direction := Direction(strings.ToLower(strings.TrimSpace(text)))
	if direction != "" && direction != Ingress && direction != Egress {
		return "", fmt.Errorf("%q is no direction; use ingress for calls or egress for results", text)
	}
	return direction, nil
}

// Entry is a policy in force. It is stored, so a field may be added but never renamed.
type Entry struct {
	Name      string    `json:"name"`
	Direction Direction `json:"direction"`
	// Servers are those it covers. None means all.
	Servers []string `json:"servers"`

	// Bundled names one of nsx's own policies, and Settings are its lists.
	Bundled  string              `json:"bundled,omitzero"`
	Settings map[string][]string `json:"settings,omitempty"`

	// Checksum finds and vouches for the stored Rego of any other. File is where that came from.
	Checksum string `json:"checksum,omitzero"`
	File     string `json:"file,omitzero"`
	// ServerAlias and Hyphenate change how a tool's name is spelt for the policy.
	ServerAlias string `json:"server_alias,omitzero"`
	Hyphenate   bool   `json:"hyphenate,omitzero"`
}

func (e Entry) covers(server string) bool {
	return len(e.Servers) == 0 || slices.ContainsFunc(e.Servers, func(name string) bool {
		return config.SameConnector(strings.ToLower(name), strings.ToLower(server))
	})
}

// Index returns the place of the policy with this name, or -1.
func Index(entries []Entry, name string) int {
	return slices.IndexFunc(entries, func(entry Entry) bool { return strings.EqualFold(entry.Name, name) })
}

// Loosened says how a change could let through what was stopped before it.
// What other Rego would do cannot be known, so replacing a policy counts.
func Loosened(before, after []Entry) []string {
	var ways []string
	for _, was := range before {
		at := Index(after, was.Name)
		if at < 0 {
			ways = append(ways, "removing the policy "+was.Name)
		} else if way := was.loosenedBy(after[at]); way != "" {
			ways = append(ways, way)
		}
	}
	return ways
}

func (e Entry) loosenedBy(next Entry) string {
	if e.Checksum != next.Checksum || e.Bundled != next.Bundled || e.Direction != next.Direction ||
		e.ServerAlias != next.ServerAlias || e.Hyphenate != next.Hyphenate {
		return "replacing the policy " + e.Name
	}
	uncovered := func(server string) bool { return !next.covers(server) }
	if len(next.Servers) > 0 && (len(e.Servers) == 0 || slices.ContainsFunc(e.Servers, uncovered)) {
		return "taking servers from the policy " + e.Name
	}
	bundle, _ := FindBundle(e.Bundled) // a policy of the user's own has no lists
	for _, list := range bundle.Lists {
		fewer, more := next.Settings[list.Name], e.Settings[list.Name]
		if !list.allows {
			fewer, more = more, fewer
		}
		if slices.ContainsFunc(fewer, func(item string) bool { return !slices.Contains(more, item) }) {
			return fmt.Sprintf("letting more through the policy %s by its list %q", e.Name, list.Name)
		}
	}
	return ""
}

// Differences returns the entries that the others do not hold just so.
func Differences(entries, others []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool {
		at := Index(others, entry.Name)
		return at >= 0 && entry.loosenedBy(others[at]) == "" && others[at].loosenedBy(entry) == ""
	})
}

// Scope says which servers the policy covers.
func (e Entry) Scope() string { return cmp.Or(strings.Join(e.Servers, ","), "all") }

// Lists returns a bundled policy's settings as a person would type them.
func (e Entry) Lists() string {
	var lists []string
	for _, name := range slices.Sorted(maps.Keys(e.Settings)) {
		if items := e.Settings[name]; len(items) > 0 {
			lists = append(lists, name+"="+strings.Join(items, ","))
		}
	}
	return strings.Join(lists, " ")
}
