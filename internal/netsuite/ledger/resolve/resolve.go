// Package resolve turns people's words into things of the catalog: periods,
// accounts, subsidiaries and the like. It makes no calls, and it never guesses:
// words with two readings give an [Error] that lists both.
package resolve

import (
	"fmt"
	"strings"

	"nsx/internal/table"
)

const (
	// nameWidth is the most of a name that a message cites.
	nameWidth = 70
	// longestWords bounds the work of reading one argument.
	longestWords = 2000
	mostChoices  = 8
)

// Choice is something that words could mean. Its own Words have no other reading.
type Choice struct {
	Words   string `json:"words"`
	Meaning string `json:"meaning,omitzero"`
}

func (c Choice) String() string {
	if c.Meaning == "" {
		return table.Quote(c.Words, nameWidth)
	}
	return table.Quote(c.Words, nameWidth) + " for " + table.Line(c.Meaning, nameWidth)
}

// Error says why words have no one meaning, and what to ask instead.
type Error struct {
	Problem string
	// Choices are the readings or, if Unknown is set, the nearest names.
	Choices []Choice
	// Unknown is set if nothing has that name, which a fresher list might change.
	Unknown bool
	Hint    string
}

func (e *Error) Error() string {
	text := e.Problem
	var choices []string
	for _, choice := range e.Choices[:min(len(e.Choices), mostChoices)] {
		choices = append(choices, choice.String())
	}
	if more := len(e.Choices) - mostChoices; more > 0 {
		choices = append(choices, fmt.Sprint("and ", more, " more"))
	}
	switch {
	case choices == nil:
	case e.Unknown:
		text += ". Nearest: " + strings.Join(choices, "; ")
	default:
		text += ". Ask with one of: " + strings.Join(choices, "; ")
	}
	if e.Hint != "" {
		text += ". " + e.Hint
	}
	return text
}

func (e *Error) hinting(hint string) *Error {
	e.Hint = hint
	return e
}

func quote(words string) string { return table.Quote(strings.TrimSpace(words), nameWidth) }

func ambiguous(noun, words string, choices ...Choice) *Error {
	return &Error{Problem: fmt.Sprintf("the %s %s has more than one meaning", noun, quote(words)), Choices: choices}
}

func unknown(noun, words string, nearest ...Choice) *Error {
	return &Error{Problem: fmt.Sprintf("there is no %s %s", noun, quote(words)), Choices: nearest, Unknown: true}
}

func refusef(format string, args ...any) *Error { return &Error{Problem: fmt.Sprintf(format, args...)} }

func checkLength(noun string, words ...string) error {
	if len(strings.Join(words, "")) > longestWords {
		return refusef("the %s may have at most %d characters", noun, longestWords)
	}
	return nil
}
