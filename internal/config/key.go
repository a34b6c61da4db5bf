package config

import "slices"

// Key declares one name in config.toml, whose value is a T.
type Key[T any] struct {
	Name    string
	Meaning string
	// PerConnector marks a setting that makes no sense for all connectors at once.
	PerConnector bool
	// Follows names the setting that this one is listed after, if it belongs with one.
	Follows string

	Kind    Kind[T]
	Default T
	// Loosens reports whether a change lets through what was stopped before. A person must then agree to it.
	Loosens func(before, after T) bool
	// Check is asked when the setting is changed. It is not asked when the file is read, which another release may have written.
	Check func(T) error
}

// In returns the value in force.
func (k Key[T]) In(settings Settings) T {
	value := k.Default
	for _, given := range settings.layers {
		if text, ok := given[k.Name]; ok {
			value, _ = k.Kind.Parse(text, value) // checked when it entered the layer
		}
	}
	return value
}

// Setting returns the key in the form that a list of keys of any type has.
func (k Key[T]) Setting() Setting {
	return Setting{Name: k.Name, Meaning: k.Meaning, PerConnector: k.PerConnector, CanLoosen: k.Loosens != nil, follows: k.Follows, key: k}
}

// Setting is a [Key] of any type.
type Setting struct {
	Name, Meaning string
	PerConnector  bool
	// CanLoosen is set if some change of the setting needs a person's approval.
	CanLoosen bool

	follows string
	key     anyKey
}

// Text returns the setting's value as a person would type it.
func (s Setting) Text(in Settings) string { return s.key.text(in) }

type anyKey interface {
	parse(text string) (any, error)
	value(Settings) any
	text(Settings) string
	check(Settings) error
	loosens(before, after Settings) bool
}

func (k Key[T]) value(in Settings) any   { return k.In(in) }
func (k Key[T]) text(in Settings) string { return k.Kind.Format(k.In(in)) }

func (k Key[T]) parse(text string) (any, error) {
	var none T
	return k.Kind.Parse(text, none)
}

func (k Key[T]) check(in Settings) error {
	if k.Check == nil {
		return nil
	}
	return k.Check(k.In(in))
}

func (k Key[T]) loosens(before, after Settings) bool {
	return k.Loosens != nil && k.Loosens(k.In(before), k.In(after))
}

// Adds reports whether a list gains an item.
func Adds(before, after []string) bool {
	return slices.ContainsFunc(after, func(item string) bool { return !slices.Contains(before, item) })
}

// Removes reports whether a list loses an item.
func Removes(before, after []string) bool { return Adds(after, before) }
