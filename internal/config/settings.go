// Package config finds the data folder, and reads and changes the settings in it.
package config

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DataDir returns the folder that holds everything nsx stores.
func DataDir() string {
	dir := os.Getenv("NSX_DATA_DIR")
	if dir == "" {
		return filepath.Join(xdg.DataHome, "nsx")
	}
	// Summaries name files in it, and the agent's shell may be anywhere.
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// Settings are the values in force for one connector. An app reads its own with [Key.In].
type Settings struct {
	ReadOnly       bool
	InlineMaxChars int
	RetentionDays  int
	AccountID      string
	Environment    string
	Unconfirmed    []string
	// Rules is the value of an app's setting of that name.
	Rules map[string]string

	declared []Setting
	// layers has what was given in general, and then for the connector.
	layers [2]layer
}

// The settings that hold whatever the app.
var (
	readOnly = Key[bool]{
		Name: "read_only", Meaning: "Deny every write", Kind: Switch{}, Default: true,
		Loosens: func(before, after bool) bool { return before && !after },
	}
	inlineMaxChars = Key[int]{
		Name: "inline_max_chars", Meaning: "Larger results are replaced by a summary",
		Kind: Number{Least: 1, Most: 1 << 30}, Default: 6000,
	}
	retentionDays = Key[int]{
		Name: "results_retention_days", Meaning: "Saved results are deleted after this; the audit log never is",
		Kind: Number{Least: 1, Most: 36500}, Default: 7,
	}
	accountID = Key[string]{
		Name: "account_id", Meaning: "Connectors with the same account and environment share their data",
		PerConnector: true, Kind: Word{},
	}
	environment = Key[string]{
		Name: "environment", Meaning: "Such as production or sandbox",
		PerConnector: true, Kind: Word{}, Default: "production",
	}
	unconfirmed = Key[[]string]{
		Name: "unconfirmed", Meaning: "Which of account_id and environment were set without a terminal; nsx keeps this",
		PerConnector: true, Kind: List{WhenEmpty: "none"}, Loosens: Removes,
	}
)

// The settings that say who may approve a write.
var (
	SecondPerson = Key[bool]{
		Name: "second_person", Meaning: "Another person than the one who asked must approve a write; away from a team's gateway, writes are then denied", Kind: Switch{},
		Loosens: func(before, after bool) bool { return before && !after },
	}
	Approvers = Key[[]string]{
		Name: "approvers", Meaning: "With second_person on, the ids of the people who may approve", Kind: List{WhenEmpty: "anyone whose role can write", KeepsCase: true},
		Loosens: func(before, after []string) bool { return len(before) > 0 && (len(after) == 0 || Adds(before, after)) },
		Check:   CheckPersonIDs,
	}
)

// Defaults returns the settings of a new installation.
func Defaults() Settings { return new(File).For("") }

// withOwn lists nsx's own settings and those of apps, in the order of the manual.
func withOwn(ofApps []Setting) []Setting {
	all := []Setting{
		readOnly.Setting(), SecondPerson.Setting(), Approvers.Setting(), inlineMaxChars.Setting(), retentionDays.Setting(),
		accountID.Setting(), environment.Setting(), unconfirmed.Setting(),
	}
	for _, setting := range ofApps {
		at := slices.IndexFunc(all, func(s Setting) bool { return s.PerConnector })
		if setting.PerConnector {
			at = len(all)
		}
		if earlier := slices.IndexFunc(all, func(s Setting) bool { return s.Name == setting.follows }); earlier >= 0 {
			at = earlier + 1
		}
		all = slices.Insert(all, at, setting)
	}
	return all
}

// MarshalJSONTo writes every setting under its name.
func (s Settings) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, setting := range s.declared {
		if err := out.WriteToken(jsontext.String(setting.Name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(out, setting.key.value(s)); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}
