package recipe

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/table"
)

const extension = ".yaml"

// foldersOf returns where a caller's recipes are. A gateway's callers each have their own, and share those of its user.
func foldersOf(env *op.Env) []string {
	const shared = "recipes/"
	if env.Caller == "" {
		return []string{shared}
	}
	return []string{fmt.Sprintf("%s%x/", shared, sha256.Sum256([]byte(env.Caller))), shared}
}

func isName(name string) bool {
	return name != "" && len(name) <= nameWidth && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// textOfRecipe finds a recipe by its name or, for a command, by its path.
func (a App) textOfRecipe(ctx context.Context, env *op.Env, name string) (string, error) {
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
		content, err := env.Guard.Store().ReadBlob(ctx, folder+strings.ToLower(name)+extension)
		if err == nil {
			// Read as any file is, since a person's editor may have saved it.
			return (&op.Shell{Stdin: bytes.NewReader(content)}).ReadText("-", maxBytes)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return "", fmt.Errorf("there is no recipe %s; %s shows what there is", table.Quote(name, nameWidth), env.Wording.Of(advice.Suggest("recipe list")))
}

// Find returns a recipe that is built in, saved, or in a file.
func (a App) Find(ctx context.Context, env *op.Env, name string) (*Recipe, error) {
	text, err := a.textOfRecipe(ctx, env, name)
	if err != nil {
		return nil, err
	}
	return a.Parse(name, text, env.Operations)
}

func (a App) names(ctx context.Context, env *op.Env) ([]string, error) {
	names := slices.Collect(maps.Keys(a.BuiltIn))
	for _, folder := range foldersOf(env) {
		blobs, err := env.Guard.Store().ListBlobs(ctx, folder)
		if err != nil {
			return nil, err
		}
		for _, blob := range blobs {
			if name, isRecipe := strings.CutSuffix(strings.TrimPrefix(blob.Name, folder), extension); isRecipe && isName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// keep writes a recipe among the caller's own, and says where it is.
func keep(ctx context.Context, env *op.Env, name, text string, force bool) (string, error) {
	data := env.Guard.Store()
	blob := foldersOf(env)[0] + strings.ToLower(name) + extension
	return data.Locate(blob), data.Lock(ctx, "recipes", func() error {
		switch _, err := data.ReadBlob(ctx, blob); {
		case force || errors.Is(err, fs.ErrNotExist):
			return data.WriteBlob(ctx, blob, []byte(text))
		case err != nil:
			return err
		}
		return fmt.Errorf("there is a recipe %s already; pick another name, or replace it at a terminal with --force", name)
	})
}
