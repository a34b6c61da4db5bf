package cli

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// pages returns the text of every Markdown file that users or agents read, by its path.
func pages(t *testing.T) map[string]string {
	repository, texts := os.DirFS("../.."), map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "plugin/*.md", "plugin/*/*.md", "plugin/*/*/*.md", "plugin/*/*/*/*.md"} {
		names, _ := fs.Glob(repository, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(repository, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = string(text)
		}
	}
	return texts
}

func TestEveryCommandAndFlagInTheManualExists(t *testing.T) {
	mention := regexp.MustCompile("(?m)`nsx ([^`]+)`|^(?:\\$ | {4}(?:\\$ )?)nsx (.+)$|^nsx ([^`\n]*--[^`\n]*)$")
	checked := 0
	for name, text := range pages(t) {
		for _, match := range mention.FindAllStringSubmatch(text, -1) {
			line, _, _ := strings.Cut(match[1]+match[2]+match[3], " #")
			line, _, _ = strings.Cut(line, " -- ")
			line, _, _ = strings.Cut(line, " | ")
			if fault := unknownPart(strings.Fields(line)); fault != "" {
				t.Errorf("%s: `nsx %s` has no %s", name, line, fault)
			}
			checked++
		}
	}
	if checked < 100 {
		t.Errorf("found only %d commands", checked)
	}
}

// unknownPart follows words down the tree of commands, and returns the first command or flag that is not there.
func unknownPart(words []string) string {
	cmd := newRoot(&env{})
	cmd.InitDefaultCompletionCmd()
	isName := regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString
	for len(words) > 0 && cmd.HasSubCommands() && isName(words[0]) {
		child := childNamed(cmd, words[0])
		if child == nil && (cmd.Annotations[onlyHolds] != "" || !cmd.HasParent()) {
			return words[0]
		}
		if child == nil {
			break
		}
		cmd, words = child, words[1:]
	}
	cmd.InitDefaultHelpFlag()
	for _, word := range words {
		flag, isFlag := strings.CutPrefix(strings.Trim(word, "[]"), "--")
		if flag, _, _ = strings.Cut(flag, "="); isFlag && isName(flag) && cmd.Flag(flag) == nil {
			return word
		}
	}
	return ""
}

func childNamed(cmd *cobra.Command, name string) *cobra.Command {
	for _, child := range cmd.Commands() {
		if child.Name() == name {
			return child
		}
	}
	return nil
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	all := pages(t)
	for name, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(regexp.QuoteMeta(link[2]), "-", `\W+`) + `\W*$`)
			if _, err := os.Stat(path.Join("../..", target)); err != nil || link[2] != "" && !heading.MatchString(all[target]) {
				t.Errorf("%s links to %s", name, link[0])
			}
		}
	}
}
