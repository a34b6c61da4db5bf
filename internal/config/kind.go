package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Kind is how a value is written. The command line and the file both give it
// as text, so they accept the same spellings and give the same errors.
type Kind[T any] interface {
	// Parse returns what a text makes of the value that would hold without it.
	Parse(text string, earlier T) (T, error)
	// Format returns a value as a person would type it.
	Format(T) string
}

// Switch is true or false.
type Switch struct{}

// Format implements [Kind].
func (Switch) Format(on bool) string { return strconv.FormatBool(on) }

// Parse implements [Kind].
func (Switch) Parse(text string, _ bool) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// Number is a whole number within bounds.
type Number struct{ Least, Most int }

// Format implements [Kind].
func (Number) Format(number int) string { return strconv.Itoa(number) }

// Parse implements [Kind].
func (n Number) Parse(text string, _ int) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil || number < n.Least || number > n.Most {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, n.Least, n.Most)
	}
	return number, nil
}

// Word is one line of text: one of the choices, if there are any.
type Word struct{ Choices []string }

// Format implements [Kind].
func (Word) Format(text string) string { return cmp.Or(text, "none") }

// Parse implements [Kind].
func (w Word) Parse(text, _ string) (string, error) {
	if w.Choices != nil {
		text = strings.ToLower(text)
		if !slices.Contains(w.Choices, text) {
			return "", fmt.Errorf("%q is not one of: %s", text, strings.Join(w.Choices, ", "))
		}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", fmt.Errorf("%q holds a character that cannot be shown", text)
	}
	return text, nil
}

// List is items with commas between them, in lower case unless it keeps theirs.
type List struct {
	// WhenEmpty is the word for a list with no items.
	WhenEmpty string
	KeepsCase bool
}

// Format implements [Kind].
func (l List) Format(list []string) string { return cmp.Or(strings.Join(list, ","), l.WhenEmpty) }

// Parse implements [Kind].
func (l List) Parse(text string, _ []string) ([]string, error) {
	list := []string{}
	if strings.EqualFold(text, l.WhenEmpty) {
		return list, nil
	}
	if !l.KeepsCase {
		text = strings.ToLower(text)
	}
	for _, item := range items(text) {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list, nil
}

// Pairs is a list of name=value. A connector's pairs add to the general ones.
type Pairs[V any] struct {
	Example string
	Value   Kind[V]
}

// Format implements [Kind].
func (p Pairs[V]) Format(pairs map[string]V) string {
	var written []string
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		written = append(written, name+"="+p.Value.Format(pairs[name]))
	}
	return List{WhenEmpty: "none"}.Format(written)
}

// Parse implements [Kind].
func (p Pairs[V]) Parse(text string, earlier map[string]V) (map[string]V, error) {
	merged := map[string]V{}
	maps.Copy(merged, earlier)
	if strings.EqualFold(text, "none") {
		return merged, nil
	}
	for _, item := range items(strings.ToLower(text)) {
		name, given, ok := strings.Cut(item, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not of the form %s", item, p.Example)
		}
		name = strings.TrimSpace(name)
		value, err := p.Value.Parse(strings.TrimSpace(given), merged[name])
		if err != nil {
			return nil, err
		}
		merged[name] = value
	}
	return merged, nil
}

func items(text string) []string {
	var found []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			found = append(found, item)
		}
	}
	return found
}
