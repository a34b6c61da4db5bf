package writes

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/table"
)

// node is a JSON value that keeps the order of its keys and the spelling of its
// numbers. A nil node is an absent value, and every method accepts one.
type node struct {
	kind jsontext.Kind
	// text is a string's content, or any other scalar as it was written.
	text    string
	names   []string
	members map[string]*node
	items   []*node
	// folded gives the names by their lower case, once [node.spelling] has needed it.
	folded map[string]string
}

const maxDepth = 200

// parse reads one JSON value. It refuses what two readers could take
// differently: a repeated key, and text that is not Unicode.
func parse(text string) (*node, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	value, err := readNode(decoder)
	if err == nil {
		if _, end := decoder.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("more text follows the first JSON value")
		}
	}
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return nil, fmt.Errorf("it repeats the key %s", table.Quote(fault.JSONPointer.LastToken(), nameWidth))
		}
		return nil, fmt.Errorf("%s, at byte %d", table.Line(fault.Err.Error(), valueWidth), fault.ByteOffset)
	}
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	}
	return value, err
}

func readNode(decoder *jsontext.Decoder) (*node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if decoder.StackDepth() > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	n := &node{kind: token.Kind()}
	if n.isScalar() {
		n.text = token.String()
		return n, nil
	}
	for next := decoder.PeekKind(); next != '}' && next != ']'; next = decoder.PeekKind() {
		child, err := readNode(decoder)
		if err != nil {
			return nil, err
		}
		if n.kind == '[' {
			n.items = append(n.items, child)
			continue
		}
		value, err := readNode(decoder)
		if err != nil {
			return nil, err
		}
		n.set(child.text, value)
	}
	_, err = decoder.ReadToken()
	return n, err
}

func newObject() *node { return &node{kind: '{'} }

func null() *node { return &node{kind: 'n', text: "null"} }

func (n *node) set(name string, value *node) {
	if n.members == nil {
		n.members = map[string]*node{}
	}
	if n.members[name] == nil {
		n.names = append(n.names, name)
		if n.folded != nil {
			n.folded[strings.ToLower(name)] = name
		}
	}
	n.members[name] = value
}

// without returns an object less the members that drop picks.
func (n *node) without(drop func(name string) bool) *node {
	rest := newObject()
	for _, name := range n.keys() {
		if !drop(name) {
			rest.set(name, n.members[name])
		}
	}
	return rest
}

func (n *node) is(kind jsontext.Kind) bool { return n != nil && n.kind == kind }

func (n *node) isScalar() bool { return n != nil && n.kind != '{' && n.kind != '[' }

// isBlank reports whether a value says nothing. A reference without an id is blank too.
func (n *node) isBlank() bool {
	if n.is('{') {
		return len(n.names) == 0 || len(n.names) == 1 && n.get("id").isScalar() && n.get("id").isBlank()
	}
	return n == nil || n.is('n') || n.is('"') && strings.TrimSpace(n.text) == ""
}

func (n *node) keys() []string {
	if n == nil {
		return nil
	}
	return n.names
}

func (n *node) get(name string) *node {
	if n == nil {
		return nil
	}
	return n.members[name]
}

// spelling returns the object's key that equals name in any letter case, or "".
func (n *node) spelling(name string) string {
	if n.get(name) != nil {
		return name
	}
	if len(n.keys()) == 0 {
		return ""
	}
	if n.folded == nil {
		n.folded = make(map[string]string, len(n.names))
		for _, key := range slices.Backward(n.names) {
			n.folded[strings.ToLower(key)] = key
		}
	}
	return n.folded[strings.ToLower(name)]
}

// find is get in any letter case.
func (n *node) find(name string) *node {
	return n.get(cmp.Or(n.spelling(name), name))
}

// word returns a string or a number as text, and "" for anything else.
func (n *node) word() string {
	if n.is('"') || n.is('0') {
		return n.text
	}
	return ""
}

// id returns the id of a reference, whether it is {"id": …} or bare.
func (n *node) id() string {
	if n.is('{') {
		return n.get("id").word()
	}
	return n.word()
}

// isReference reports whether a value only points at another record.
func (n *node) isReference() bool {
	return len(n.keys()) > 0 && !n.isOnlyLinks() && !slices.ContainsFunc(n.names, func(name string) bool {
		return name != "links" && (!n.members[name].isScalar() || !slices.Contains([]string{"id", "refName", "externalId", "type"}, name))
	})
}

func (n *node) isOnlyLinks() bool { return len(n.keys()) == 1 && n.get("links") != nil }

// lines returns the lines of a sublist, which is {"items": […]} or a bare array.
func (n *node) lines() ([]*node, bool) {
	if n.get("items").is('[') {
		n = n.get("items")
	}
	if !n.is('[') {
		return nil, false
	}
	return n.items, true
}

// canonical returns the value as JSON that differs only if more than key order,
// spacing or the escaping of characters does.
func (n *node) canonical() string { return string(n.appendCanonical(nil)) }

func (n *node) appendCanonical(out []byte) []byte {
	switch {
	case n == nil:
		return out
	case n.kind == '"':
		out, _ = jsontext.AppendQuote(out, n.text) // parse let only valid UTF-8 in
		return out
	case n.kind == '[':
		out = append(out, '[')
		for i, item := range n.items {
			out = item.appendCanonical(separate(out, i))
		}
		return append(out, ']')
	case n.kind == '{':
		out = append(out, '{')
		for i, name := range slices.Sorted(slices.Values(n.names)) {
			out, _ = jsontext.AppendQuote(separate(out, i), name)
			out = n.members[name].appendCanonical(append(out, ':'))
		}
		return append(out, '}')
	}
	return append(out, n.text...)
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// member and item extend the path of a field. Both are safe for a line and of bounded length.
func member(path, name string) string {
	if !isIdentifier(name) || len(name) > nameWidth {
		name = quote(name, nameWidth)
	}
	if path == "" {
		return name
	}
	return shorten(path) + "." + name
}

func item(path string, index int) string { return shorten(path) + "[" + strconv.Itoa(index+1) + "]" }

func shorten(path string) string {
	if len(path) <= valueWidth {
		return path
	}
	return strings.ToValidUTF8(path[:nameWidth], "") + "…"
}

func isIdentifier(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
