package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/rawjson"
	"nsx/internal/store"
)

// format changes one server's entry in the text of a settings file, and no other byte.
type format interface {
	parse(text string) (map[string]any, error)
	add(text, name string, entry rawjson.Object) (string, error)
	set(text, name, key string, value jsontext.Value) (string, error)
	// remove takes the section too, if asked to and nothing else is in it.
	remove(text, name string, withSection bool) (string, error)
	// render returns an entry as swap takes it.
	render(text, name string, entry rawjson.Object) (string, error)
	// swap puts one entry's text in the place of another's, which it returns.
	swap(text, name, entry string) (changed, former string, err error)
}

func formatOf(client clients.Client) format {
	if client.Settings.TOML {
		return tomlFormat{client.Settings.Section}
	}
	return jsonFormat{client.Settings.Section}
}

const (
	byteOrderMark = "\uFEFF"
	maxFileBytes  = 16 << 20
)

// file is a client's settings, changed in memory until it is saved.
type file struct {
	client clients.Client
	format format
	path   string
	exists bool
	// text is without the byte-order mark, and saved is text as it is on disk.
	mark, text, saved string
	settings          map[string]any
	servers           []server
}

func readFile(client clients.Client, path string) (*file, error) {
	f := &file{client: client, format: formatOf(client), path: path}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is not a file of at most 16 MiB; move it aside", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return nil, fmt.Errorf("%s is not in UTF-8; save it as UTF-8", path)
	}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		f.mark = byteOrderMark
	}
	f.exists, f.saved = true, text
	if err := f.load(text); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; correct the file", path, err)
	}
	return f, nil
}

func (f *file) load(text string) error {
	settings, err := f.format.parse(text)
	if err != nil {
		return err
	}
	section := settings[f.client.Settings.Section]
	entries, isTable := section.(map[string]any)
	if section != nil && !isTable {
		return fmt.Errorf("%q does not hold servers by name", f.client.Settings.Section)
	}
	var servers []server
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := json.Marshal(entries[name], json.Deterministic(true))
		if err != nil {
			return err
		}
		servers = append(servers, server{name, rawjson.Members(entry)})
	}
	f.text, f.settings, f.servers = text, settings, servers
	return nil
}

func (f *file) find(name string) (server, bool) {
	if at := slices.IndexFunc(f.servers, func(s server) bool { return s.name == name }); at >= 0 {
		return f.servers[at], true
	}
	return server{}, false
}

func (f *file) gateways() []server {
	return slices.DeleteFunc(slices.Clone(f.servers), func(s server) bool { return !s.isGateway() })
}

func (f *file) hasSection() bool { return f.settings[f.client.Settings.Section] != nil }

// apply takes an edit of one entry, once it has read the new text and found every other setting as it was.
func (f *file) apply(name string, edit func(text string) (string, error)) error {
	changed := *f
	text, err := edit(f.text)
	if err == nil {
		err = changed.load(text)
	}
	if err == nil && changed.allBut(name) != f.allBut(name) {
		err = errors.New("other settings would change with it")
	}
	if err != nil {
		return fmt.Errorf("cannot change the entry %q in %s as that file is written (%w); edit it by hand, with what `nsx gateway config %s` prints", name, f.path, err, f.client.Name)
	}
	*f = changed
	return nil
}

// allBut describes every setting but one server's.
func (f *file) allBut(name string) string {
	rest := maps.Clone(f.settings)
	entries, _ := rest[f.client.Settings.Section].(map[string]any)
	entries = maps.Clone(entries)
	delete(rest, f.client.Settings.Section)
	delete(entries, name)
	return fmt.Sprint(rest, entries)
}

// save replaces the file in one step. A link to it stays a link, and its mode stays.
func (f *file) save() error {
	if f.text == f.saved {
		return nil
	}
	path, mode := linkTarget(f.path), store.FileMode
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only; make it writable, or edit it with what `nsx gateway config %s` prints", path, f.client.Name)
	}
	if err := store.WriteFile(path, []byte(f.mark+f.text)); err != nil {
		return fmt.Errorf("cannot write %s: %w; check that its folder can be written", path, err)
	}
	return os.Chmod(path, mode)
}

// linkTarget follows links, even to a file that is not there yet.
func linkTarget(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// lineEnd returns the one that a text uses.
func lineEnd(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
