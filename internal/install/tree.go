// Package install puts the Claude Code plugin in place, and checks it.
package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"nsx/internal/store"
	"nsx/plugin"
)

const launcherFile = "scripts/nsx"

// Platform is a system and a processor, by Go's names.
type Platform struct{ OS, Arch string }

// ThisPlatform returns the platform that this binary was built for.
func ThisPlatform() Platform { return Platform{runtime.GOOS, runtime.GOARCH} }

// binaryFile is where the launcher looks for the platform's binary.
func (p Platform) binaryFile() string {
	name := "libexec/nsx-" + p.OS + "-" + p.Arch
	if p.OS == "windows" {
		name += ".exe"
	}
	return name
}

// Layout describes one tree of the plugin.
type Layout struct {
	Coverage
	// Binaries maps each platform to the file that holds its build.
	Binaries map[Platform]string
	// Strict blocks every MCP call when nsx cannot start.
	Strict bool
}

// onlyPlatform returns the platform of a tree that has one binary.
func (l Layout) onlyPlatform() (platform Platform, ok bool) {
	for platform = range l.Binaries {
		break
	}
	return platform, len(l.Binaries) == 1
}

// Write makes dir hold the plugin and nothing else. It replaces one file at a
// time, so that a session that is running never finds its hooks gone.
func (l Layout) Write(dir string) error {
	files, err := l.files()
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := writeFile(dir, name, content); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, current := files[name]; err != nil || current || entry.IsDir() || strings.HasSuffix(name, setAside) {
			return err
		}
		return os.Remove(filepath.Join(dir, name))
	})
}

func (l Layout) files() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(plugin.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = plugin.Files.ReadFile(name)
		}
		return err
	})
	files[hooksFile] = hooksJSON(l)
	for platform, source := range l.Binaries {
		if err == nil {
			files[platform.binaryFile()], err = os.ReadFile(source)
		}
	}
	return files, err
}

const setAside = ".old"

func writeFile(dir, name string, content []byte) error {
	path := filepath.Join(dir, name)
	if name != launcherFile && !strings.HasPrefix(name, "libexec/") {
		return store.WriteFile(path, content)
	}
	draft := path + ".new"
	if err := store.WriteFile(draft, content); err != nil {
		return err
	}
	if err := os.Chmod(draft, store.DirMode); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		// Windows lets a running program be renamed, but not replaced.
		if err := os.Rename(path, path+setAside); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return os.Rename(draft, path)
}
