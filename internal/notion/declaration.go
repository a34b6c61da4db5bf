package notion

import (
	"slices"

	"nsx/internal/apps"
	"nsx/internal/config"
	"nsx/internal/install"
)

// Declaration is all that nsx knows of Notion.
func Declaration() apps.App {
	return apps.App{
		Guard:    App{},
		Settings: []config.Setting{moreSQLKeys.Setting(), breakGlassGroup.Setting()},
		Plugin:   install.App{FailClosed: failClosedPattern},
	}
}

var (
	moreSQLKeys = config.Key[[]string]{
		Name: "notion_sql_keys", Meaning: "Arguments of Notion's tools that hold SQL, besides sql, query and statement",
		Kind: config.List{WhenEmpty: "none"}, Loosens: config.Removes,
	}
	breakGlassGroup = config.Key[string]{
		Name: "notion_break_glass_group", Meaning: "Verified callers in this group pass the Notion guard",
		Kind: config.Word{}, Loosens: func(before, after string) bool { return after != "" && after != before },
	}
)

func failClosedPattern([]string) string {
	var endings []string
	for _, tool := range slices.Concat(queryTools, updateTools) {
		endings = append(endings, install.AnySpelling(tool))
	}
	return ".*" + install.OneOf(endings...) + "$"
}
