package hook

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"nsx/internal/clients"
	"nsx/internal/guard"
)

// otherHost returns the program that has loaded the plugin, if that is not Claude Code.
// It goes by what a host gives to hooks alone, since one agent may have started another.
func (h Handler) otherHost(in Input) (host clients.Client, isOther bool) {
	var name string
	switch {
	case h.Getenv == nil, in.SessionID != "" && in.SessionID == h.Getenv("CLAUDE_CODE_SESSION_ID"):
		return host, false
	case strings.HasPrefix(filepath.Base(in.TranscriptPath), "rollout-"):
		name = clients.Codex
	case h.Getenv("COPILOT_PLUGIN_ROOT") != "", h.Getenv("COPILOT_HOOK_DIR") != "":
		name = clients.Copilot
	case h.Getenv("PLUGIN_ROOT") != "" && h.Getenv("PLUGIN_ROOT") == h.Getenv("CLAUDE_PLUGIN_ROOT"):
		name = clients.Codex // in a session that keeps no transcript
	default:
		return host, false
	}
	host, err := clients.Find(name)
	return host, err == nil
}

// serveOtherHost answers a host that runs only some of the hooks, and heeds only some
// answers. It saves nothing and adds no note to a result, which would look like a guard.
func (h Handler) serveOtherHost(ctx context.Context, host clients.Client, in Input, stdout io.Writer) error {
	switch in.Event {
	case "SessionStart":
		warning := guard.Say(host.PluginWarning() + fmt.Sprintf(" Its commands are not on your PATH; nsx is in %s.", h.PathDir))
		if host.Name == clients.Copilot {
			return writeLine(stdout, envelope{Context: warning})
		}
		return writeLine(stdout, envelope{Output: &Output{Event: in.Event, Context: warning}})
	case "PreToolUse":
		// Codex runs a call that a hook asks about, so what must not run unchecked cannot run at all.
		if call, isMCP := in.call(h.Guard, h.Wording); isMCP && h.FailClosed && h.Guard.Guards(ctx, call) {
			reason := fmt.Sprintf("Denied, because the nsx plugin cannot check calls in %s. Nothing was sent. Tell the user to remove the plugin there, and run %s.", host.Title, host.InstallCommand())
			return writeLine(stdout, envelope{Output: decisionOutput(guard.Denied("unchecked", reason))})
		}
	}
	return nil
}
