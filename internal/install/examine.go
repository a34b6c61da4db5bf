package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"nsx/plugin"
)

// State is how a check came out.
type State string

// Only Fail means that the guard cannot be relied on.
const (
	OK   State = "ok"
	Warn State = "warn"
	Fail State = "fail"
)

// Finding is the outcome of one check, with the remedy unless all is well.
type Finding struct {
	Check  string
	State  State
	Detail string
	Remedy string
}

// Fine is the finding of a check that passed.
func Fine(check, format string, args ...any) Finding {
	return Finding{Check: check, State: OK, Detail: fmt.Sprintf(format, args...)}
}

// Warning is a finding that leaves the guard working.
func Warning(check, detail, remedy string) Finding {
	return Finding{Check: check, State: Warn, Detail: detail, Remedy: remedy}
}

// Failure takes an error that ends in its own next step, and says what holds until then.
func Failure(check string, err error, meanwhile string) Finding {
	return Finding{Check: check, State: Fail, Detail: err.Error(), Remedy: "do as it says; until then " + meanwhile}
}

// firstBlockingHost is the first Claude Code that honours onFailure.
const firstBlockingHost = "2.1.295"

const reinstall = "run `nsx install`"

// HasPlugin reports whether there is a Claude Code that has the plugin, or that cannot say.
func HasPlugin(ctx context.Context) bool {
	host, err := FindHost()
	if err != nil {
		return false
	}
	plugins, err := host.plugins(ctx)
	return err != nil || find(plugins) != nil
}

// Examine checks Claude Code and the plugin in it, and tries the guard.
// It also reports whether the plugin is strict.
func (c Coverage) Examine(ctx context.Context) (findings []Finding, strict bool) {
	host, err := FindHost()
	if err != nil {
		return []Finding{{Check: "host", State: Fail, Detail: "there is no `claude` on PATH", Remedy: "install Claude Code; for another client, run `nsx install --client NAME`"}}, false
	}
	findings = []Finding{host.examineVersion(ctx), examineHookSwitch()}
	plugins, err := host.plugins(ctx)
	if err != nil {
		return append(findings, Finding{Check: "plugin", State: Fail, Detail: err.Error(), Remedy: reinstall}), false
	}
	installed := find(plugins)
	findings = append(findings, c.examineSkills(plugins), examinePlugin(installed))
	if installed == nil {
		return findings, false
	}
	return append(findings, c.probe(ctx, installed.Root())...), IsStrict(installed.Root())
}

func (h Host) examineVersion(ctx context.Context) Finding {
	output, err := h.run(ctx, "--version")
	if err != nil {
		return Finding{Check: "host", State: Fail, Detail: err.Error(), Remedy: "reinstall Claude Code"}
	}
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	if isOlder(version, firstBlockingHost) {
		return Finding{Check: "host", State: Warn, Detail: fmt.Sprintf("Claude Code %s lets a write through if its hook times out", version), Remedy: "update Claude Code to " + firstBlockingHost + " or later"}
	}
	return Finding{Check: "host", State: OK, Detail: "Claude Code " + version}
}

func isOlder(version, than string) bool { return semver.Compare("v"+version, "v"+than) < 0 }

func examinePlugin(installed *Plugin) Finding {
	if installed == nil {
		return Finding{Check: "plugin", State: Fail, Detail: "Claude Code does not have the nsx plugin", Remedy: reinstall}
	}
	manifest, err := os.ReadFile(filepath.Join(installed.Root(), plugin.Manifest))
	version := gjson.GetBytes(manifest, "version").Str
	switch {
	case err != nil:
		return Finding{Check: "plugin", State: Fail, Detail: err.Error(), Remedy: reinstall}
	case !installed.Enabled:
		return Finding{Check: "plugin", State: Fail, Detail: "the plugin is disabled", Remedy: reinstall}
	case isOlder(version, plugin.Version()):
		return Finding{Check: "plugin", State: Warn, Detail: fmt.Sprintf("the plugin, %s, is older than this nsx, %s", version, plugin.Version()), Remedy: reinstall}
	case isOlder(plugin.Version(), version):
		return Finding{Check: "plugin", State: Warn, Detail: fmt.Sprintf("this nsx, %s, is older than the plugin, %s", plugin.Version(), version), Remedy: "replace this nsx by the newer one"}
	}
	return Finding{Check: "plugin", State: OK, Detail: fmt.Sprintf("%s, in %s", version, installed.Root())}
}

// configDirs returns the host's folders for the user and for this project.
func configDirs() (user, project string) {
	home, _ := os.UserHomeDir() // without one, there are no user settings to find
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), ".claude"
}

func examineHookSwitch() Finding {
	user, project := configDirs()
	for _, path := range []string{filepath.Join(user, "settings.json"), filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json")} {
		if settings, err := os.ReadFile(path); err == nil && gjson.GetBytes(settings, "disableAllHooks").Bool() {
			return Finding{Check: "hooks", State: Fail, Detail: "disableAllHooks turns the guard off", Remedy: "remove it from " + path}
		}
	}
	return Finding{Check: "hooks", State: OK, Detail: "disableAllHooks is not set for this user or project"}
}

func (c Coverage) examineSkills(plugins []Plugin) Finding {
	var conflicting []string
	for _, app := range c.Apps {
		conflicting = append(conflicting, app.ConflictingSkills...)
	}
	user, project := configDirs()
	remedies := map[string]string{user: "delete its folder", project: "delete its folder"}
	for _, other := range plugins {
		if other.Enabled && other.Root() != "" {
			remedies[other.Root()] = "run `claude plugin disable " + other.ID + "`"
		}
	}
	for dir, remedy := range remedies {
		skills, _ := os.ReadDir(filepath.Join(dir, "skills")) // most have none
		for _, skill := range skills {
			folder := filepath.Join(dir, "skills", skill.Name())
			text, _ := os.ReadFile(filepath.Join(folder, "SKILL.md")) // its folder's name may still tell
			isNamed := func(name string) bool { return skill.Name() == name || strings.Contains(string(text), "\nname: "+name) }
			if at := slices.IndexFunc(conflicting, isNamed); at >= 0 {
				return Finding{Check: "skills", State: Warn, Detail: fmt.Sprintf("the skill %s in %s contradicts nsx's", conflicting[at], folder), Remedy: remedy}
			}
		}
	}
	return Finding{Check: "skills", State: OK, Detail: "none conflicts with nsx's"}
}
