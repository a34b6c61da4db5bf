package install

import (
	"strings"
	"unicode"
)

// App is what the plugin needs to know of an app.
type App struct {
	// FailClosed returns a pattern, in JavaScript, for what follows "mcp__" in the name of
	// a call that must not run if nsx cannot start. It is given the gateway's own tools.
	FailClosed func(ownTools []string) string
	// Probes prove that the installed hook guards the app.
	Probes []Probe
	// ConflictingSkills are other makers' skills that teach what the app denies.
	ConflictingSkills []string
}

// Probe is a call that must be denied under the default settings.
type Probe struct {
	// Check names it in the findings. Cause is a word that the denial must hold.
	Check, Cause           string
	Connector, Tool, Input string
	// FailsClosed is set if [App.FailClosed] matches the call.
	FailsClosed bool
}

// Coverage is what the plugin guards.
type Coverage struct {
	Apps []App
	// OwnTools are those that the gateway adds to a server.
	OwnTools []string
}

func (c Coverage) failClosedPattern() string {
	var patterns []string
	for _, app := range c.Apps {
		if app.FailClosed != nil {
			patterns = append(patterns, app.FailClosed(c.OwnTools))
		}
	}
	return OneOf(patterns...)
}

// OneOf matches any of the patterns.
func OneOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }

// AnySpelling matches a name in any letter case, with _ for -. The host's
// matchers take no flags.
func AnySpelling(name string) string {
	var pattern strings.Builder
	for _, letter := range name {
		other := unicode.ToUpper(letter)
		if letter == '-' {
			other = '_'
		}
		pattern.WriteString(string([]rune{'[', letter, other, ']'}))
	}
	return pattern.String()
}
