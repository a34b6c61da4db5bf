package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// probe runs the installed PreToolUse commands, as the host would, on calls that must be denied.
func (c Coverage) probe(ctx context.Context, root string) []Finding {
	document, err := readHooks(root)
	entries := document.Hooks.PreToolUse
	if err != nil || len(entries) == 0 || slices.ContainsFunc(entries, func(entry hookEntry) bool { return len(entry.Hooks) == 0 }) {
		return []Finding{{"guard", Fail, "the plugin's " + hooksFile + " is missing or damaged", reinstall}}
	}
	var findings []Finding
	for _, app := range c.Apps {
		for _, probe := range app.Probes {
			entry := entries[len(entries)-1]
			if probe.FailsClosed {
				entry = entries[0]
			}
			findings = append(findings, entry.Hooks[0].examine(ctx, root, probe))
		}
	}
	// Matchers are JavaScript's, which cannot be run here. They can be compared.
	current := hooksFor(Layout{Coverage: c, Strict: IsStrict(root)}).Hooks.PreToolUse
	if !slices.EqualFunc(entries, current, func(a, b hookEntry) bool { return a.Matcher == b.Matcher }) {
		findings = append(findings, Finding{Check: "matchers", State: Warn, Detail: "they differ from this nsx's, so some calls may never reach it", Remedy: reinstall})
	}
	return findings
}

// examine tries a hook, and then the launcher, which the hook may pass by and the agent's own commands go through.
func (h hookCommand) examine(ctx context.Context, root string, probe Probe) Finding {
	finding := h.deny(ctx, "the installed hook", root, probe)
	if finding.State != OK || h.Args != nil {
		return finding
	}
	launcher := hookCommand{Command: quotedPath(launcherFile) + " hook pre"}
	if other := launcher.deny(ctx, "the plugin's "+launcherFile, root, probe); other.State != OK {
		return other
	}
	return finding
}

func (h hookCommand) deny(ctx context.Context, name, root string, probe Probe) Finding {
	answer, err := h.run(ctx, root, fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"mcp__%s__%s","tool_input":%s}`, probe.Connector, probe.Tool, probe.Input))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %.200s", err, strings.TrimSpace(string(exit.Stderr)))
	}
	output := gjson.GetBytes(answer, "hookSpecificOutput")
	switch {
	case err != nil:
		return Finding{Check: probe.Check, State: Fail, Detail: name + " did not run: " + err.Error(), Remedy: reinstall}
	case output.Get("permissionDecision").Str != "deny" || !strings.Contains(output.Get("permissionDecisionReason").Str, probe.Cause):
		return Finding{Check: probe.Check, State: Fail, Detail: name + " did not deny it", Remedy: reinstall}
	}
	return Finding{Check: probe.Check, State: OK, Detail: name + " denied it (" + probe.Cause + ")"}
}

// run gives the hook a data folder of its own, so that the trial is in nobody's audit log.
func (h hookCommand) run(ctx context.Context, root, input string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "nsx-doctor")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()

	cmd := exec.CommandContext(ctx, "sh", "-c", h.Command)
	if h.Args != nil {
		cmd = exec.CommandContext(ctx, strings.ReplaceAll(h.Command, pluginRoot, root), h.Args...)
	}
	cmd.Env = append(os.Environ(), "CLAUDE_PLUGIN_ROOT="+root, "NSX_DATA_DIR="+scratch)
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), time.Second
	return cmd.Output()
}
