package rpc

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// Resembles reports whether a lenient parser could take one name for the other.
func Resembles(a, b string) bool { return fold(a) == fold(b) }

// fold is equal for names that differ only in case, in outer white space, or
// after a NUL, where C stops reading.
func fold(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, strings.TrimSpace(name))
}

// names is the keys seen in one object, by their folded form.
type names map[string]string

func (n names) add(name string) error {
	folded := fold(name)
	earlier, seen := n[folded]
	switch {
	case !seen:
		n[folded] = name
		return nil
	case earlier == name:
		return fmt.Errorf("the key %.60q is repeated", name)
	}
	return fmt.Errorf("the keys %.60q and %.60q could be taken for each other", earlier, name)
}

// Unambiguous refuses an object in which a key could be taken for another of
// its keys, or for one of the known keys that it does not spell exactly.
func Unambiguous(o rawjson.Object, known ...string) error {
	seen := make(names, len(o))
	for _, member := range o {
		if err := seen.add(member.Name); err != nil {
			return err
		}
	}
	for _, name := range known {
		if given, ok := seen[fold(name)]; ok && given != name && !slices.Contains(known, given) {
			return fmt.Errorf("the key %.60q could be taken for %q", given, name)
		}
	}
	return nil
}

// UnambiguousThroughout refuses a value in which, at any depth, one object has
// two keys that could be taken for each other.
func UnambiguousThroughout(value jsontext.Value) error {
	decoder := rawjson.NewDecoder(value)
	var open []names
	for {
		kind, length := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case token.Kind() == '{':
			open = append(open, names{})
		case token.Kind() == '}':
			open = open[:len(open)-1]
		case kind == '{' && length%2 == 0:
			if err := open[len(open)-1].add(token.String()); err != nil {
				return err
			}
		}
	}
}
