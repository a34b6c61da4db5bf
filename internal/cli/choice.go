package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// choiceFlag is a flag that takes one of a few names.
type choiceFlag[T comparable] struct {
	to      *T
	choices map[string]T
}

func choice[T comparable](to *T, choices map[string]T) choiceFlag[T] {
	return choiceFlag[T]{to, choices}
}

// Type lists the names, which is how help shows them.
func (c choiceFlag[T]) Type() string { return strings.Join(slices.Sorted(maps.Keys(c.choices)), "|") }

func (c choiceFlag[T]) String() string {
	for name, value := range c.choices {
		if value == *c.to {
			return name
		}
	}
	return ""
}

// Set takes a name, or the very character that a name stands for.
func (c choiceFlag[T]) Set(text string) error {
	for name, value := range c.choices {
		if character, isRune := any(value).(rune); strings.EqualFold(text, name) || isRune && text == string(character) {
			*c.to = value
			return nil
		}
	}
	return fmt.Errorf("use %s", c.Type())
}
