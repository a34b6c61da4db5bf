package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// value is one field of Settings. The command line and the file both reach it
// as text, so they accept the same spellings and give the same errors.
type value interface {
	fmt.Stringer
	Set(text string) error
	// Stored is the value as config.toml holds it.
	Stored() any
}

type flag struct{ to *bool }

func (f flag) String() string { return strconv.FormatBool(*f.to) }
func (f flag) Stored() any    { return *f.to }

func (f flag) Set(text string) error {
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1":
		*f.to = true
	case "false", "off", "no", "0":
		*f.to = false
	default:
		return fmt.Errorf("%q is neither true nor false", text)
	}
	return nil
}

type number struct {
	to          *int
	least, most int
}

func (n number) String() string { return strconv.Itoa(*n.to) }
func (n number) Stored() any    { return *n.to }

func (n number) Set(text string) error {
	parsed, err := strconv.Atoi(text)
	if err != nil || parsed < n.least || parsed > n.most {
		return fmt.Errorf("%q is not a whole number from %d to %d", text, n.least, n.most)
	}
	*n.to = parsed
	return nil
}

type word struct {
	to      *string
	choices []string
}

func (w word) Stored() any { return *w.to }

func (w word) String() string {
	if *w.to == "" {
		return "none"
	}
	return *w.to
}

func (w word) Set(text string) error {
	if w.choices != nil {
		if text = strings.ToLower(text); !slices.Contains(w.choices, text) {
			return fmt.Errorf("%q is not one of: %s", text, strings.Join(w.choices, ", "))
		}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("%q holds a character that cannot be shown", text)
	}
	*w.to = text
	return nil
}

type list struct {
	to        *[]string
	whenEmpty string
	normalise func(string) string
}

func (l list) Stored() any { return append([]string{}, *l.to...) }

func (l list) String() string {
	if len(*l.to) == 0 {
		return l.whenEmpty
	}
	return strings.Join(*l.to, ",")
}

func (l list) Set(text string) error {
	*l.to = nil
	if strings.EqualFold(text, l.whenEmpty) {
		return nil
	}
	for _, item := range items(text) {
		if item = l.normalise(item); !slices.Contains(*l.to, item) {
			*l.to = append(*l.to, item)
		}
	}
	return nil
}

// pairs is a list of name=value. A connector's pairs add to the general ones.
type pairs[V any] struct {
	to      *map[string]V
	example string
	parse   func(string) (V, error)
}

func (p pairs[V]) Stored() any { return *p.to }

func (p pairs[V]) String() string {
	var written []string
	for _, name := range slices.Sorted(maps.Keys(*p.to)) {
		written = append(written, fmt.Sprintf("%s=%v", name, (*p.to)[name]))
	}
	return list{to: &written, whenEmpty: "none"}.String()
}

func (p pairs[V]) Set(text string) error {
	merged := map[string]V{}
	maps.Copy(merged, *p.to)
	*p.to = merged
	if strings.EqualFold(text, "none") {
		return nil
	}
	for _, item := range items(strings.ToLower(text)) {
		name, given, ok := strings.Cut(item, "=")
		if !ok {
			return fmt.Errorf("%q is not of the form %s", item, p.example)
		}
		parsed, err := p.parse(strings.TrimSpace(given))
		if err != nil {
			return err
		}
		merged[strings.TrimSpace(name)] = parsed
	}
	return nil
}

func items(text string) []string {
	var found []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

func days(text string) (count int, err error) {
	err = number{&count, 0, 36500}.Set(text)
	return count, err
}

func action(text string) (string, error) {
	if strictness(text) < 0 {
		return "", fmt.Errorf("%q is not one of: deny, warn, off", text)
	}
	return text, nil
}

func strictness(action string) int {
	return slices.Index([]string{"off", "warn", "deny"}, action)
}
