package setup

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nsx/internal/store"
	"nsx/plugin"
)

// These speak of the gateway's tools, where the plugin's speak of hooks and commands.
//
//go:embed skills
var skillSources embed.FS

// markFile tells a folder of nsx's from a namesake of the user's.
const (
	markFile = ".nsx"
	markText = "`nsx install --client` wrote this skill, and writes it again each time. To keep changes, delete this file.\n"
)

// skills returns each skill's files by their paths in its folder.
func skills() map[string]map[string]string {
	const shared = "skills/netsuite/"
	all := map[string]map[string]string{}
	folders, _ := skillSources.ReadDir("skills") // embedded, so they are there
	for _, folder := range folders {
		source, _ := skillSources.ReadFile(path.Join("skills", folder.Name(), "SKILL.md"))
		files := map[string]string{markFile: markText, "SKILL.md": withSections(string(source), pluginText(shared+"SKILL.md"))}
		for _, link := range regexp.MustCompile(`\]\((references/[\w.-]+)\)`).FindAllStringSubmatch(string(source), -1) {
			files[link[1]] = asTools(pluginText(shared + link[1]))
		}
		all[folder.Name()] = files
	}
	return all
}

func pluginText(name string) string {
	text, _ := plugin.Files.ReadFile(name) // a test holds the skills to what they link
	return string(text)
}

// withSections fills each line "{{Heading}}" with that section of the plugin's skill, which holds for any client.
func withSections(source, from string) string {
	return regexp.MustCompile(`\{\{.+\}\}`).ReplaceAllStringFunc(source, func(mark string) string {
		heading := "## " + strings.Trim(mark, "{}") + "\n"
		_, rest, found := strings.Cut(from, heading)
		if !found {
			return mark
		}
		section, _, _ := strings.Cut(rest, "\n## ")
		return heading + strings.TrimRight(section, "\n")
	})
}

// asTools rewords the commands that the plugin's references name.
func asTools(text string) string {
	return strings.NewReplacer(
		"`nsx fields TABLE`", "`nsx_lookup` (fields)", "`nsx periods`", "`nsx_lookup` (periods)",
		"`nsx profile`", "`nsx_lookup` (profile)", "`nsx results diff`", "`nsx_results` (diff)",
	).Replace(text)
}

func isMarked(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, markFile))
	return err == nil
}

func isUsers(folder string) bool {
	entries, _ := os.ReadDir(folder) // one that is not there is nobody's
	return len(entries) > 0 && !isMarked(folder)
}

// writeSkills returns the folders that it left alone, as the user's.
func writeSkills(dir string) (taken []string, err error) {
	all := skills()
	for _, skill := range slices.Sorted(maps.Keys(all)) {
		folder := filepath.Join(dir, skill)
		if isUsers(folder) {
			taken = append(taken, folder)
			continue
		}
		// The mark sorts first, so a folder that is half written is still nsx's.
		for _, name := range slices.Sorted(maps.Keys(all[skill])) {
			if err := store.WriteFile(filepath.Join(folder, name), []byte(all[skill][name])); err != nil {
				return taken, err
			}
		}
	}
	return taken, nil
}

// removeSkills leaves any file that the user has put among them.
func removeSkills(dir string) (removed bool, err error) {
	for skill, files := range skills() {
		folder := filepath.Join(dir, skill)
		if !isMarked(folder) {
			continue
		}
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
			file := filepath.Join(folder, name)
			if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return removed, err
			}
			removeIfEmpty(filepath.Dir(file))
		}
		removed = true
	}
	if removed {
		removeIfEmpty(dir)
	}
	return removed, nil
}

func skillsAreCurrent(dir string) bool {
	for skill, files := range skills() {
		for name, want := range files {
			folder := filepath.Join(dir, skill)
			if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != want && !isUsers(folder) {
				return false
			}
		}
	}
	return true
}
