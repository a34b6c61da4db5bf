package recipe

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nsx/internal/table"
)

func isAbsent(node *yaml.Node) bool { return node == nil || node.Tag == "!!null" }

// refuseAliases keeps a short file from standing for a huge one.
func refuseAliases(node *yaml.Node) error {
	if node.Kind == yaml.AliasNode {
		return errorAt(node, "a recipe takes no aliases; write the value out, or make it a parameter")
	}
	for _, child := range node.Content {
		if err := refuseAliases(child); err != nil {
			return err
		}
	}
	return nil
}

// entriesOf returns a mapping's entries in the file's order.
func entriesOf(node *yaml.Node) ([]entry, error) {
	if isAbsent(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, errorAt(node, "names with their values must stand here, each as name: value")
	}
	var entries []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if seen[pair[0].Value] {
			return nil, errorAt(pair[0], "%s comes twice", table.Quote(pair[0].Value, nameWidth))
		}
		seen[pair[0].Value] = true
		entries = append(entries, entry{key: pair[0], value: pair[1]})
	}
	return entries, nil
}

// fieldsOf reads a mapping that may have only some names.
func fieldsOf(node *yaml.Node, names ...string) (map[string]*yaml.Node, error) {
	entries, err := entriesOf(node)
	fields := map[string]*yaml.Node{}
	for _, e := range entries {
		if !slices.Contains(names, e.key.Value) {
			return nil, errorAt(e.key, "%s has no meaning here; use %s", table.Quote(e.key.Value, nameWidth), strings.Join(names, ", "))
		}
		fields[e.key.Value] = e.value
	}
	return fields, err
}

func textOf(node *yaml.Node) (string, error) {
	switch {
	case isAbsent(node):
		return "", nil
	case node.Kind != yaml.ScalarNode:
		return "", errorAt(node, "one value must stand here; put text with a colon or brackets in quotes")
	}
	return node.Value, nil
}

func textsOf(node *yaml.Node) ([]string, error) { return eachOf(node, textOf) }

// eachOf reads a list, or one item in its place.
func eachOf[T any](node *yaml.Node, read func(*yaml.Node) (T, error)) (all []T, err error) {
	if isAbsent(node) {
		return nil, nil
	}
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		one, err := read(item)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}
