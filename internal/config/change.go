package config

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nsx/internal/store"
)

// Assignment is one key=value of a change. An empty Text resets the setting.
type Assignment struct {
	Setting Setting
	Text    string
}

// ParseAssignment reads key=value.
func (f *File) ParseAssignment(arg string) (Assignment, error) {
	name, text, ok := strings.Cut(arg, "=")
	if !ok {
		return Assignment{}, fmt.Errorf("%q is not of the form key=value, such as inline_max_chars=8000", arg)
	}
	setting, err := f.find(name)
	if err != nil {
		return Assignment{}, err
	}
	text = strings.TrimSpace(text)
	if text != "" {
		if _, err := setting.key.parse(text); err != nil {
			return Assignment{}, fmt.Errorf("%s: %w", setting.Name, err)
		}
	}
	return Assignment{setting, text}, nil
}

// With returns a copy of the file with the assignments made for a connector,
// or in general for "". Each replaces the value that the connector had.
func (f *File) With(connector string, assignments []Assignment) (*File, error) {
	changed := &File{declared: f.declared, general: maps.Clone(f.general), connectors: map[string]layer{}}
	for name, own := range f.connectors {
		changed.connectors[name] = maps.Clone(own)
	}
	for _, assignment := range assignments {
		name := assignment.Setting.Name
		if assignment.Text == "" {
			delete(changed.layerOf(connector), name)
			continue
		}
		if assignment.Setting.PerConnector && connector == "" {
			return nil, fmt.Errorf("%s belongs to one connector; name it with --connector", name)
		}
		if err := changed.put(connector, assignment.Setting, assignment.Text); err != nil {
			return nil, err
		}
		if err := assignment.Setting.key.check(changed.For(connector)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return changed, nil
}

// Loosened names the settings that let more through after a change than
// before it, for any connector.
func Loosened(before, after *File) []string {
	var names []string
	connectors := slices.Concat([]string{""}, before.Connectors(), after.Connectors())
	for _, setting := range after.declared {
		loosens := func(connector string) bool { return setting.key.loosens(before.For(connector), after.For(connector)) }
		if slices.ContainsFunc(connectors, loosens) {
			names = append(names, setting.Name)
		}
	}
	return names
}

// Update replaces the settings by what change makes of them. It holds a lock
// meanwhile, so that two changes at once both last.
func Update(ctx context.Context, s *store.Store, ofApps []Setting, change func(*File) (*File, error)) error {
	return s.Lock(ctx, Blob, func() error {
		file, err := Load(ctx, s, ofApps...)
		if err != nil {
			return err
		}
		if file, err = change(file); err != nil {
			return err
		}
		data, err := file.encode()
		if err != nil {
			return err
		}
		return s.WriteBlob(ctx, Blob, data)
	})
}
