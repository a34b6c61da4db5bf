package recipe

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/store"
	"nsx/internal/table"
)

const extension = ".yaml"

// foldersOf returns where a caller's recipes are. A gateway's callers each have their own, and share those of its user.
func foldersOf(env *op.Env) []string {
	shared := env.Guard.Store().Path("recipes")
	if env.Caller == "" {
		return []string{shared}
	}
	return []string{filepath.Join(shared, fmt.Sprintf("%x", sha256.Sum256([]byte(env.Caller)))), shared}
}

func isName(name string) bool {
	return name != "" && len(name) <= nameWidth && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// textOfRecipe finds a recipe by its name or, for a command, by its path.
func (a App) textOfRecipe(env *op.Env, name string) (string, error) {
	if text, isBuiltIn := a.BuiltIn[strings.ToLower(name)]; isBuiltIn {
		return text, nil
	}
	if !isName(name) && env.Shell != nil {
		text, err := env.Shell.ReadText(name, maxBytes)
		if err != nil {
			return "", fmt.Errorf("%w; check the path", err)
		}
		return text, nil
	}
	for _, folder := range foldersOf(env) {
		if !isName(name) {
			break
		}
		text, err := new(op.Shell).ReadText(filepath.Join(folder, strings.ToLower(name)+extension), maxBytes)
		if !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	return "", fmt.Errorf("there is no recipe %s; %s shows what there is", table.Quote(name, nameWidth), env.Wording.Of(advice.Suggest("recipe list")))
}

// Find returns a recipe that is built in, saved, or in a file.
func (a App) Find(env *op.Env, name string) (*Recipe, error) {
	text, err := a.textOfRecipe(env, name)
	if err != nil {
		return nil, err
	}
	return a.Parse(name, text, env.Operations)
}

func (a App) names(env *op.Env) []string {
	names := slices.Collect(maps.Keys(a.BuiltIn))
	for _, folder := range foldersOf(env) {
		files, _ := os.ReadDir(folder) // there is none before the first is saved
		for _, file := range files {
			if name, isRecipe := strings.CutSuffix(file.Name(), extension); isRecipe && isName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// keep writes a recipe among the caller's own, and returns its path.
func keep(env *op.Env, name, text string, force bool) (string, error) {
	folder := foldersOf(env)[0]
	path := filepath.Join(folder, strings.ToLower(name)+extension)
	if _, err := os.Lstat(path); !force && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is a recipe %s already; pick another name, or replace it at a terminal with --force", name)
	}
	if err := os.MkdirAll(folder, store.DirMode); err != nil {
		return "", err
	}
	return path, store.WriteFile(path, []byte(text))
}
