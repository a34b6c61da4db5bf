// Package apps says what an app is: one kind of server that nsx knows. All that
// the generic packages learn of it comes from its one declaration.
package apps

import (
	"context"

	"nsx/internal/audit/report"
	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/install"
	"nsx/internal/op"
	"nsx/internal/recipe"
	"nsx/internal/store"
)

// App is the declaration of an app. Only Guard is required. Every hook makes
// one, so it holds values and functions, and does no work.
type App struct {
	// Guard claims the app's calls, checks them and reads their results.
	Guard guard.App
	// ToolOpening is how the names of its tools begin, if they begin alike.
	ToolOpening string
	Settings    []config.Setting
	Operations  op.Set
	// Plugin has its fail-closed tools, and the probes of `nsx doctor`.
	Plugin install.App
	// Examine returns its other findings for `nsx doctor`.
	Examine func(context.Context, *op.Env) []install.Finding
	// ExamineAccount answers `nsx doctor --account`.
	ExamineAccount func(context.Context, *op.Env) (op.Answer, error)
	// Audit has the words for its writes in the audit report.
	Audit report.Words
	// Recipes is its part in recipes, and in refreshing a result. One app can have one.
	Recipes *recipe.App
}

// Set is the apps of a program. The first to claim a call gets it.
type Set struct {
	Apps []App
	// Operations are those of the apps, and those that know none.
	Operations op.Set
	Recipes    recipe.App
}

// NewSet joins apps with the operations that know none of them.
// Some of those report on the whole set, so generic is given it.
func NewSet(generic func(*Set) op.Set, all ...App) *Set {
	set := &Set{Apps: all}
	for _, app := range all {
		set.Operations = set.Operations.And(app.Operations)
		if app.Recipes != nil {
			set.Recipes = *app.Recipes
			set.Operations = set.Operations.And(app.Recipes.Operations())
		}
	}
	set.Operations = set.Operations.And(generic(set))
	return set
}

// Guard returns a guard of the apps over a data folder.
func (s *Set) Guard(data *store.Store) *guard.Guard {
	var guards []guard.App
	declared := guard.Declared{OwnTools: s.Operations.ToolNames()}
	for _, app := range s.Apps {
		guards = append(guards, app.Guard)
		declared.Settings = append(declared.Settings, app.Settings...)
		if app.ToolOpening != "" {
			declared.ToolOpenings = append(declared.ToolOpenings, app.ToolOpening)
		}
	}
	return guard.New(data, guards...).With(declared)
}

// AuditWords returns each app's words for the audit report.
func (s *Set) AuditWords() (words []report.Words) {
	for _, app := range s.Apps {
		words = append(words, app.Audit)
	}
	return words
}

// Coverage returns what the plugin guards.
func (s *Set) Coverage() install.Coverage {
	coverage := install.Coverage{OwnTools: s.Operations.ToolNames()}
	for _, app := range s.Apps {
		coverage.Apps = append(coverage.Apps, app.Plugin)
	}
	return coverage
}
