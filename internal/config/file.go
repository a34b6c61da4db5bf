package config

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nsx/internal/store"
)

const connectorsTable = "connectors"

// File is config.toml: the general settings, and each connector's own.
type File struct {
	declared   []Setting
	general    layer
	connectors map[string]layer
}

// layer maps the names of the settings that were given to their checked text.
type layer map[string]string

// Blob is the name under which a store keeps the settings.
const Blob = "config.toml"

// Path returns where the settings of a data folder are.
func Path(dir string) string { return filepath.Join(dir, Blob) }

// Empty returns a file that sets nothing. It knows nsx's own settings, and those of the apps.
func Empty(ofApps ...Setting) *File {
	return &File{declared: withOwn(ofApps), general: layer{}, connectors: map[string]layer{}}
}

// Load reads the settings of a store. A missing file gives the defaults.
func Load(ctx context.Context, s *store.Store, ofApps ...Setting) (*File, error) {
	file := Empty(ofApps...)
	data, err := s.ReadBlob(ctx, Blob)
	if errors.Is(err, os.ErrNotExist) {
		return file, nil
	}
	if err != nil && s.Shared() {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w; check the data folder, or set NSX_DATA_DIR to another", err)
	}
	if err := file.decode(data); err != nil {
		remedy := "correct the file, or delete it to return to the defaults"
		if s.Shared() {
			remedy = "if a newer nsx set this, upgrade"
		}
		return nil, fmt.Errorf("%s: %w; %s", s.Locate(Blob), err, remedy)
	}
	return file, nil
}

// For returns the settings in force for a connector, or the general ones for "".
func (f *File) For(connector string) Settings {
	s := Settings{declared: f.declared, layers: [2]layer{f.general, f.connectors[f.storedName(connector)]}}
	s.ReadOnly = readOnly.In(s)
	s.InlineMaxChars = inlineMaxChars.In(s)
	s.RetentionDays = retentionDays.In(s)
	s.AccountID = accountID.In(s)
	s.Environment = environment.In(s)
	s.Unconfirmed = unconfirmed.In(s)
	if at := slices.IndexFunc(f.declared, func(setting Setting) bool { return setting.Name == "rules" }); at >= 0 {
		s.Rules, _ = f.declared[at].key.value(s).(map[string]string)
	}
	return s
}

// Declared lists every setting, in the order of the manual.
func (f *File) Declared() []Setting { return f.declared }

func (f *File) find(name string) (Setting, error) {
	wanted := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	var names []string
	for _, setting := range f.declared {
		if setting.Name == wanted {
			return setting, nil
		}
		names = append(names, setting.Name)
	}
	return Setting{}, fmt.Errorf("no setting is named %q; the settings are %s", name, strings.Join(names, ", "))
}

// Source says where a connector's value comes from: "connector", "general" or "default".
func (f *File) Source(connector, name string) string {
	if _, ok := f.connectors[f.storedName(connector)][name]; ok {
		return "connector"
	}
	if _, ok := f.general[name]; ok {
		return "general"
	}
	return "default"
}

// Connectors lists the connectors that have settings of their own.
func (f *File) Connectors() []string { return slices.Sorted(maps.Keys(f.connectors)) }

func (f *File) storedName(connector string) string {
	for name := range f.connectors {
		if SameConnector(name, connector) {
			return name
		}
	}
	return connector
}

func (f *File) decode(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return err
	}
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	if connectors, ok := document[connectorsTable].(map[string]any); ok {
		delete(document, connectorsTable)
		for name, entry := range connectors {
			values, ok := entry.(map[string]any)
			if !ok {
				return fmt.Errorf("%q needs a heading of the form [%s.NAME]", name, connectorsTable)
			}
			if err := f.decodeLayer(name, values); err != nil {
				return fmt.Errorf("connector %q: %w", name, err)
			}
		}
	}
	return f.decodeLayer("", document)
}

func (f *File) decodeLayer(connector string, values map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		setting, err := f.find(name)
		if err != nil {
			return err
		}
		if values[name] == "" {
			continue // as on the command line, an empty value is no value
		}
		if err := f.put(connector, setting, asText(values[name])); err != nil {
			return err
		}
	}
	return nil
}

// put checks a value and enters it in a layer.
func (f *File) put(connector string, setting Setting, text string) error {
	if _, err := setting.key.parse(text); err != nil {
		return fmt.Errorf("%s: %w", setting.Name, err)
	}
	f.layerOf(connector)[setting.Name] = text
	return nil
}

func (f *File) layerOf(connector string) layer {
	if connector == "" {
		return f.general
	}
	name := f.storedName(connector)
	if f.connectors[name] == nil {
		f.connectors[name] = layer{}
	}
	return f.connectors[name]
}

func asText(decoded any) string {
	var parts []string
	switch decoded := decoded.(type) {
	case []any:
		for _, item := range decoded {
			parts = append(parts, asText(item))
		}
	case map[string]any:
		for name, item := range decoded {
			parts = append(parts, name+"="+asText(item))
		}
	default:
		return strings.TrimSpace(fmt.Sprint(decoded))
	}
	return strings.Join(parts, ",")
}

func (f *File) encode() ([]byte, error) {
	document := f.stored(f.general)
	connectors := map[string]any{}
	for name, own := range f.connectors {
		if len(own) > 0 {
			connectors[name] = f.stored(own)
		}
	}
	if len(connectors) > 0 {
		document[connectorsTable] = connectors
	}
	body, err := toml.Marshal(document)
	return append([]byte("# Settings of nsx. `nsx config set` rewrites this file and keeps no comments.\n"), body...), err
}

func (f *File) stored(l layer) map[string]any {
	values := map[string]any{}
	for _, setting := range f.declared {
		if text, ok := l[setting.Name]; ok {
			values[setting.Name], _ = setting.key.parse(text) // checked when it entered the layer
		}
	}
	return values
}
