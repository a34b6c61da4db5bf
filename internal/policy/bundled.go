package policy

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"nsx/internal/policy/redact"
)

//go:embed bundled
var bundledFiles embed.FS

// Bundle is a policy that ships with nsx, off until it is enabled.
type Bundle struct {
	Name      string
	Summary   string
	Direction Direction
	Lists     []List
	// needsServer is set where covering every server would deny nearly every call.
	needsServer bool
}

// List is a setting of a bundled policy, which reads it at input.nsx.settings.
type List struct {
	Name    string
	Meaning string
	// allows is set if a longer list lets more through.
	allows   bool
	required bool
	// choices, if any, are the items there can be, and the default.
	choices []string
}

// Bundles lists the bundled policies.
func Bundles() []Bundle {
	groups := List{Name: "groups", Meaning: "groups whose verified members are exempt", allows: true}
	return []Bundle{{
		Name: "redact-pii", Direction: Egress,
		Summary: "Redact emails, phones, national ids, cards and bank accounts",
		Lists:   []List{{Name: "kinds", Meaning: "what to redact", choices: redact.Kinds()}, groups},
	}, {
		Name: "allow-known-tools", Direction: Ingress, needsServer: true,
		Summary: "Deny every tool of a server that is not listed",
		Lists:   []List{{Name: "tools", Meaning: "the tools that may be called", allows: true, required: true}},
	}, {
		Name: "fence-data-sources", Direction: Ingress,
		Summary: "Deny calls that name a listed Notion data source or NetSuite table",
		Lists:   []List{{Name: "sources", Meaning: "Notion ids or links, and NetSuite tables", required: true}, groups},
	}, {
		Name: "fence-user-directory", Direction: Ingress,
		Summary: "Deny listing and looking up a workspace's users",
		Lists:   []List{groups},
	}}
}

// FindBundle returns the bundled policy with this name.
func FindBundle(name string) (Bundle, error) {
	var names []string
	for _, bundle := range Bundles() {
		if strings.EqualFold(bundle.Name, strings.ReplaceAll(name, "_", "-")) {
			return bundle, nil
		}
		names = append(names, bundle.Name)
	}
	return Bundle{}, fmt.Errorf("no bundled policy is named %q; they are %s", name, strings.Join(names, ", "))
}

// Source returns the policy's Rego and its tests.
func (b Bundle) Source() Source {
	file := path.Join("bundled", b.Name, "policy.rego")
	rego, _ := bundledFiles.ReadFile(file) // every bundle has both files, or its test fails
	tests, _ := bundledFiles.ReadFile(path.Join(path.Dir(file), "tests.yaml"))
	return Source{Name: b.Name, File: file, Rego: string(rego), Direction: b.Direction, tests: string(tests)}
}

// Enable returns the policy's entry under a name, with the assignments
// (key=a,b) made. Lists and servers that are not given stay as they are in force.
func (b Bundle) Enable(inForce []Entry, name string, servers, assignments []string) (Entry, error) {
	entry := Entry{Name: cmp.Or(name, b.Name), Direction: b.Direction, Bundled: b.Name, Servers: servers, Settings: map[string][]string{}}
	at := Index(inForce, entry.Name)
	if name == "" && at >= 0 && inForce[at].Bundled == "" {
		return Entry{}, badChoice("the policy from %s is named %s; give the bundled one another name with --name, or remove that one first", inForce[at].File, b.Name)
	}
	if at >= 0 && inForce[at].Bundled == b.Name {
		maps.Copy(entry.Settings, inForce[at].Settings)
		if len(servers) == 0 {
			entry.Servers = inForce[at].Servers
		}
	}
	given, err := b.parse(assignments)
	if err != nil {
		return Entry{}, err
	}
	maps.Copy(entry.Settings, given)
	for _, list := range b.Lists {
		switch {
		case len(entry.Settings[list.Name]) > 0:
		case list.required:
			return Entry{}, badChoice("%s needs --set %s=A,B: %s", b.Name, list.Name, list.Meaning)
		default:
			entry.Settings[list.Name] = list.choices
		}
	}
	if b.needsServer && len(entry.Servers) == 0 {
		return Entry{}, badChoice("%s needs --server NAME, or it would deny the tools of every other server", b.Name)
	}
	return entry, nil
}

func (b Bundle) parse(assignments []string) (map[string][]string, error) {
	given := map[string][]string{}
	for _, assignment := range assignments {
		key, text, ok := strings.Cut(assignment, "=")
		at := slices.IndexFunc(b.Lists, func(list List) bool { return strings.EqualFold(list.Name, strings.TrimSpace(key)) })
		if !ok || at < 0 {
			return nil, badChoice("%q sets no list of %s; it takes %s", assignment, b.Name, b.Usage())
		}
		list := b.Lists[at]
		items := given[list.Name]
		for item := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
			item = strings.TrimSpace(item)
			if item == "" || slices.Contains(items, item) {
				continue
			}
			if list.choices != nil && !slices.Contains(list.choices, item) {
				return nil, badChoice("%s: %q is not one of %s", list.Name, item, strings.Join(list.choices, ", "))
			}
			items = append(items, item)
		}
		given[list.Name] = items
	}
	return given, nil
}

// Usage says which lists the policy takes.
func (b Bundle) Usage() string {
	var lists []string
	for _, list := range b.Lists {
		lists = append(lists, fmt.Sprintf("%s=… (%s)", list.Name, list.Meaning))
	}
	return strings.Join(lists, " and ")
}
