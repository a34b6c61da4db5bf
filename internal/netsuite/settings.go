package netsuite

import (
	"cmp"
	"slices"

	"nsx/internal/config"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/rules"
	"nsx/internal/netsuite/writes"
)

// Settings lists NetSuite's settings.
func Settings() []config.Setting {
	return []config.Setting{
		writes.Types.Setting(), readTools.Setting(), pageSize.Setting(), searchRows.Setting(),
		catalog.TTLOverrides.Setting(), RuleActions.Setting(), BudgetCategory.Setting(), treatAs.Setting(),
	}
}

var (
	readTools = config.Key[[]string]{
		Name: "read_tools", Meaning: "An account's own tools that only read", Follows: "write_types",
		Kind: config.List{WhenEmpty: "none", KeepsCase: true}, Loosens: config.Adds,
	}
	pageSize = config.Key[int]{
		Name: "suiteql_default_page_size", Meaning: "Added where pageSize is missing", Follows: "inline_max_chars",
		Kind: config.Number{Least: 5, Most: 1000}, Default: 500,
	}
	searchRows = config.Key[int]{
		Name: "saved_search_default_rows", Meaning: "Added where range_end is missing", Follows: "suiteql_default_page_size",
		Kind: config.Number{Least: 1, Most: 1000}, Default: 200,
	}
	treatAs = config.Key[string]{
		Name: "app", Meaning: "Treat the connector as netsuite, whatever its name and tools", PerConnector: true,
		Kind:    config.Word{Choices: []string{"netsuite"}},
		Loosens: func(before, after string) bool { return before != "" && after != before },
	}
)

// BudgetCategory picks the budget where an account keeps several.
var BudgetCategory = config.Key[string]{Name: "budget_category", Meaning: "Which of several rival budgets the ledger compares with", Kind: config.Word{}}

// RuleActions replaces the actions of some rules.
var RuleActions = config.Key[map[string]string]{
	Name: "rules", Meaning: "Another action for a SuiteQL rule, such as select-star=off",
	Kind:  config.Pairs[string]{Example: "select-star=off", Value: config.Word{Choices: strictestFirst}},
	Check: rules.ValidateActions, Loosens: weakensRules,
}

var strictestFirst = []string{"deny", "warn", "off"}

// A rule that is not set counts as deny before a change and as warn after one.
func weakensRules(before, after map[string]string) bool {
	for rule, now := range after {
		if slices.Index(strictestFirst, now) > slices.Index(strictestFirst, cmp.Or(before[rule], "deny")) {
			return true
		}
	}
	for rule, was := range before {
		if was == "deny" && after[rule] == "" {
			return true
		}
	}
	return false
}
