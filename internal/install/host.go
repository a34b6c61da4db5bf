package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	marketplace = "nsx"
	pluginID    = "nsx@" + marketplace
)

// Host is the Claude Code on PATH.
type Host struct{ path string }

// FindHost returns the Claude Code on PATH.
func FindHost() (Host, error) {
	path, err := exec.LookPath("claude")
	if err != nil {
		return Host{}, errors.New("there is no `claude` on PATH; install Claude Code first, or name another client with --client")
	}
	return Host{path}, nil
}

// Install writes the plugin to dir and has the host load it from there.
// Each step leaves things as they are if it has been done before.
func (h Host) Install(ctx context.Context, dir string, layout Layout) error {
	if err := layout.Write(dir); err != nil {
		return fmt.Errorf("cannot write the plugin: %w; check that the folder can be written and the disk has room", err)
	}
	for _, step := range [][]string{{"marketplace", "add", dir}, {"install", pluginID}, {"update", pluginID}} {
		if _, err := h.run(ctx, append([]string{"plugin"}, step...)...); err != nil {
			return err
		}
	}
	return nil
}

// Uninstall removes the plugin from the host and from dir.
func (h Host) Uninstall(ctx context.Context, dir string) error {
	plugins, err := h.plugins(ctx)
	if err != nil {
		return err
	}
	if installed := find(plugins); installed != nil {
		if _, err := h.run(ctx, "plugin", "uninstall", installed.ID); err != nil {
			return err
		}
	}
	var markets []struct {
		Name string `json:"name"`
	}
	if err := h.list(ctx, &markets, "plugin", "marketplace"); err != nil {
		return err
	}
	for _, market := range markets {
		if market.Name == marketplace {
			if _, err := h.run(ctx, "plugin", "marketplace", "remove", marketplace); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(dir)
}

// Plugin is a plugin as the host lists it.
type Plugin struct {
	ID          string `json:"id"`
	Enabled     bool   `json:"enabled"`
	InstallPath string `json:"installPath"`
	// Folder is set if the plugin runs from where it was added, and not from the host's copy.
	Folder string `json:"readFromFolder"`
}

// Root returns the folder that the plugin runs from.
func (p Plugin) Root() string {
	if p.Folder != "" {
		return p.Folder
	}
	return p.InstallPath
}

// find returns nsx, from whichever marketplace, or nil.
func find(plugins []Plugin) *Plugin {
	for _, plugin := range plugins {
		if strings.HasPrefix(plugin.ID, "nsx@") {
			return &plugin
		}
	}
	return nil
}

func (h Host) plugins(ctx context.Context) (plugins []Plugin, err error) {
	err = h.list(ctx, &plugins, "plugin")
	return plugins, err
}

func (h Host) list(ctx context.Context, into any, command ...string) error {
	output, err := h.run(ctx, append(command, "list", "--json")...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(output, into); err != nil {
		return fmt.Errorf("cannot read the answer of `claude %s list --json`: %w; update Claude Code", strings.Join(command, " "), err)
	}
	return nil
}

func (h Host) run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, h.path, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		said := strings.TrimSpace(string(output) + " " + stderr.String())
		return nil, fmt.Errorf("`claude %s` failed (%w): %s; fix that and run this command again", strings.Join(args, " "), err, said)
	}
	return output, nil
}

// readHooks reads the hooks of the plugin in root.
func readHooks(root string) (document hooksDocument, err error) {
	data, err := os.ReadFile(filepath.Join(root, hooksFile))
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	return document, err
}

// IsStrict reports whether the plugin in root blocks every call that nsx cannot check.
func IsStrict(root string) bool {
	document, _ := readHooks(root) // a plugin that is not there is not strict
	entries := document.Hooks.PreToolUse
	return len(entries) == 1 && entries[0].Matcher == anyMCPTool
}
