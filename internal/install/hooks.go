package install

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const hooksFile = "hooks/hooks.json"

// hooksDocument is the host's hooks.json.
type hooksDocument struct {
	Hooks struct {
		SessionStart       []hookEntry
		PreToolUse         []hookEntry
		PostToolUse        []hookEntry
		PostToolUseFailure []hookEntry
	} `json:"hooks"`
}

type hookEntry struct {
	Matcher string        `json:"matcher,omitzero"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args are given in exec form, which needs no shell.
	Args      []string `json:"args,omitzero"`
	OnFailure string   `json:"onFailure,omitzero"`
}

const (
	pluginRoot = "${CLAUDE_PLUGIN_ROOT}"
	anyMCPTool = "^mcp__"
)

func hooksJSON(layout Layout) []byte {
	text, _ := json.Marshal(hooksFor(layout), jsontext.WithIndent("  ")) // plain strings always encode
	return append(text, '\n')
}

// hooksFor returns the hooks for a layout. The host alone decides what happens
// when nsx cannot start, so PreToolUse has two entries, and exactly one of them
// matches any call: one blocks on failure and the other does not.
func hooksFor(layout Layout) hooksDocument {
	var document hooksDocument
	hooks := &document.Hooks
	hooks.SessionStart = []hookEntry{layout.entry("", false, "session-start")}
	hooks.PostToolUse = []hookEntry{layout.entry(anyMCPTool, false, "post")}
	hooks.PostToolUseFailure = []hookEntry{layout.entry(anyMCPTool, false, "failure")}
	failClosed := layout.failClosedPattern()
	hooks.PreToolUse = []hookEntry{
		layout.entry(anyMCPTool+failClosed, true, "pre"),
		layout.entry(anyMCPTool+"(?!"+failClosed+")", false, "pre"),
	}
	if layout.Strict {
		hooks.PreToolUse = []hookEntry{layout.entry(anyMCPTool, true, "pre")}
	}
	return document
}

func (l Layout) entry(matcher string, failClosed bool, event string) hookEntry {
	command := hookCommand{Type: "command"}
	args := []string{"hook", event}
	// Status 2 blocks a call, and a Go crash exits with 2.
	onError := " || exit 1"
	if failClosed {
		args = append(args, "--fail-closed")
		// Hosts before 2.1.295 ignore onFailure, and the shell misses a time-out.
		onError, command.OnFailure = " || exit 2", "block"
	}
	rest := strings.Join(args, " ") + onError
	switch platform, isKnown := l.onlyPlatform(); {
	case !isKnown:
		command.Command = quotedPath(launcherFile) + " " + rest
	case platform.OS == "windows":
		// PowerShell can run neither the launcher nor the line below.
		command.Command, command.Args = pluginRoot+"/"+platform.binaryFile(), args
	default:
		// The launcher is a second shell on every call. Here it only says what to do if the binary is gone.
		command.Command = fmt.Sprintf(`nsx=%s; [ -x "$nsx" ] || nsx=%s; "$nsx" %s`, quotedPath(platform.binaryFile()), quotedPath(launcherFile), rest)
	}
	return hookEntry{Matcher: matcher, Hooks: []hookCommand{command}}
}

// quotedPath returns a file of the plugin as a word for the shell.
func quotedPath(name string) string { return `"` + pluginRoot + "/" + name + `"` }
