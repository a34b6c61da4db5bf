// Package config finds the data folder, and reads and changes the settings in it.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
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

// Settings are the values in force for one connector.
type Settings struct {
	ReadOnly        bool              `json:"read_only"`
	WriteTypes      []string          `json:"write_types"`
	ReadTools       []string          `json:"read_tools"`
	InlineMaxChars  int               `json:"inline_max_chars"`
	SuiteQLPageSize int               `json:"suiteql_default_page_size"`
	SavedSearchRows int               `json:"saved_search_default_rows"`
	RetentionDays   int               `json:"results_retention_days"`
	TTLOverrides    map[string]int    `json:"ttl_overrides"`
	Rules           map[string]string `json:"rules"`
	AccountID       string            `json:"account_id"`
	Environment     string            `json:"environment"`
	Unconfirmed     []string          `json:"unconfirmed"`
	App             string            `json:"app"`
	BudgetCategory  string            `json:"budget_category"`

	NotionSQLKeys         []string `json:"notion_sql_keys"`
	NotionBreakGlassGroup string   `json:"notion_break_glass_group"`
}

// Defaults returns the settings of a new installation.
func Defaults() Settings {
	return Settings{
		ReadOnly:        true,
		InlineMaxChars:  6000,
		SuiteQLPageSize: 500,
		SavedSearchRows: 200,
		RetentionDays:   7,
		Environment:     "production",
	}
}

// Setting describes one name in config.toml.
type Setting struct {
	Name    string
	Meaning string
	// PerConnector marks a setting that makes no sense for all connectors at once.
	PerConnector bool

	value func(*Settings) value
	// loosens reports whether a change lets through what was stopped before.
	loosens func(before, after Settings) bool
}

// All lists every setting, in the order of the manual.
func All() []Setting {
	const unbounded = 1 << 30
	return []Setting{{
		Name: "read_only", Meaning: "Deny every write",
		value:   func(s *Settings) value { return flag{&s.ReadOnly} },
		loosens: func(before, after Settings) bool { return before.ReadOnly && !after.ReadOnly },
	}, {
		Name: "write_types", Meaning: "Record types that may be written once writes are on",
		value:   func(s *Settings) value { return list{&s.WriteTypes, "all", strings.ToLower} },
		loosens: widensWriteTypes,
	}, {
		Name: "read_tools", Meaning: "An account's own tools that only read",
		value:   func(s *Settings) value { return list{&s.ReadTools, "none", strings.TrimSpace} },
		loosens: func(before, after Settings) bool { return adds(before.ReadTools, after.ReadTools) },
	}, {
		Name: "inline_max_chars", Meaning: "Larger results are replaced by a summary",
		value: func(s *Settings) value { return number{&s.InlineMaxChars, 1, unbounded} },
	}, {
		Name: "suiteql_default_page_size", Meaning: "Added where pageSize is missing",
		value: func(s *Settings) value { return number{&s.SuiteQLPageSize, 5, 1000} },
	}, {
		Name: "saved_search_default_rows", Meaning: "Added where range_end is missing",
		value: func(s *Settings) value { return number{&s.SavedSearchRows, 1, 1000} },
	}, {
		Name: "results_retention_days", Meaning: "Saved results are deleted after this; the audit log never is",
		value: func(s *Settings) value { return number{&s.RetentionDays, 1, 36500} },
	}, {
		Name: "ttl_overrides", Meaning: "Days until a cache section is stale, such as searches=2",
		value: func(s *Settings) value { return pairs[int]{&s.TTLOverrides, "searches=2", days} },
	}, {
		Name: "rules", Meaning: "Another action for a SuiteQL rule, such as select-star=off",
		value:   func(s *Settings) value { return pairs[string]{&s.Rules, "select-star=off", action} },
		loosens: weakensRules,
	}, {
		Name: "budget_category", Meaning: "Which of several rival budgets the ledger compares with",
		value: func(s *Settings) value { return word{to: &s.BudgetCategory} },
	}, {
		Name: "notion_sql_keys", Meaning: "Arguments of Notion's tools that hold SQL, besides sql, query and statement",
		value:   func(s *Settings) value { return list{&s.NotionSQLKeys, "none", strings.ToLower} },
		loosens: func(before, after Settings) bool { return adds(after.NotionSQLKeys, before.NotionSQLKeys) },
	}, {
		Name: "notion_break_glass_group", Meaning: "Verified callers in this group pass the Notion guard",
		value: func(s *Settings) value { return word{to: &s.NotionBreakGlassGroup} },
		loosens: func(before, after Settings) bool {
			return after.NotionBreakGlassGroup != "" && after.NotionBreakGlassGroup != before.NotionBreakGlassGroup
		},
	}, {
		Name: "account_id", Meaning: "Connectors with the same account and environment share their data", PerConnector: true,
		value: func(s *Settings) value { return word{to: &s.AccountID} },
	}, {
		Name: "environment", Meaning: "Such as production or sandbox", PerConnector: true,
		value: func(s *Settings) value { return word{to: &s.Environment} },
	}, {
		Name: "unconfirmed", Meaning: "Which of account_id and environment were set without a terminal; nsx keeps this", PerConnector: true,
		value:   func(s *Settings) value { return list{&s.Unconfirmed, "none", strings.ToLower} },
		loosens: func(before, after Settings) bool { return adds(after.Unconfirmed, before.Unconfirmed) },
	}, {
		Name: "app", Meaning: "Treat the connector as netsuite, whatever its name and tools", PerConnector: true,
		value:   func(s *Settings) value { return word{&s.App, []string{"netsuite"}} },
		loosens: func(before, after Settings) bool { return before.App != "" && after.App != before.App },
	}}
}

// Text returns the setting's value as a person would type it.
func (s Setting) Text(in Settings) string { return s.value(&in).String() }

// CanLoosen reports whether some change of the setting needs a person's approval.
func (s Setting) CanLoosen() bool { return s.loosens != nil }

// Find returns the setting with this name.
func Find(name string) (Setting, error) {
	wanted := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	var names []string
	for _, setting := range All() {
		if setting.Name == wanted {
			return setting, nil
		}
		names = append(names, setting.Name)
	}
	return Setting{}, fmt.Errorf("no setting is named %q; the settings are %s", name, strings.Join(names, ", "))
}

func adds(before, after []string) bool {
	return slices.ContainsFunc(after, func(item string) bool { return !slices.Contains(before, item) })
}

// An empty list allows every type.
func widensWriteTypes(before, after Settings) bool {
	return len(before.WriteTypes) > 0 && (len(after.WriteTypes) == 0 || adds(before.WriteTypes, after.WriteTypes))
}

// A rule's own action is not known here, so it counts as deny before a change
// and as warn after one.
func weakensRules(before, after Settings) bool {
	for rule, now := range after.Rules {
		was, wasSet := before.Rules[rule]
		if !wasSet {
			was = "deny"
		}
		if strictness(now) < strictness(was) {
			return true
		}
	}
	for rule, was := range before.Rules {
		if _, stillSet := after.Rules[rule]; !stillSet && was == "deny" {
			return true
		}
	}
	return false
}
