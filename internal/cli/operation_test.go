package cli

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/gateway/owntools"
	"nsx/internal/op"
)

func TestEveryOperationHasItsCommandItsToolAndItsHelp(t *testing.T) {
	root := newRoot(&env{})
	for _, operation := range operations().Operations {
		if cmd, _, err := root.Find(strings.Fields(operation.Name)); err != nil || cmd.CommandPath() != "nsx "+operation.Name {
			t.Errorf("%s has no command: %v", operation.Name, err)
		}
		if (operation.Tool == nil) == (operation.NoTool == "") {
			t.Errorf("%s needs either a Tool, or a NoTool that says why it has none", operation.Name)
		}
		if operation.Summary == "" {
			t.Errorf("%s has no summary", operation.Name)
		}
		for _, param := range op.ParamsOf(operation.NewRequest()) {
			if param.Help == "" && len(param.Enum) == 0 {
				t.Errorf("%s has no help for %s", operation.Name, param.Name)
			}
		}
		for _, arg := range operation.Positional() {
			if !hasParam(operation, arg.Param) {
				t.Errorf("%s has no parameter for %s", operation.Name, arg.Usage)
			}
		}
	}
}

func hasParam(operation op.Operation, name string) bool {
	return slices.ContainsFunc(op.ParamsOf(operation.NewRequest()), func(param op.Param) bool { return param.Name == name })
}

func TestTheToolsAreThoseThatTheGuardLeavesAloneAndSayTrulyIfTheyOnlyRead(t *testing.T) {
	tools := owntools.Tools{Operations: operations()}
	var names, changing []string
	size := 0
	for _, listed := range tools.List(true) {
		tool := gjson.ParseBytes(listed)
		names = append(names, tool.Get("name").Str)
		size += len(listed)
		if !tool.Get("annotations.readOnlyHint").Bool() {
			changing = append(changing, tool.Get("name").Str)
		}
		if tool.Get("description").Str == "" || tool.Get("inputSchema.type").Str != "object" {
			t.Errorf("the listing %s", listed)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), operations().ToolNames()) {
		t.Errorf("listed %q", names)
	}
	if !slices.Contains(changing, "nsx_lookup") || !slices.Contains(changing, "nsx_export") || slices.Contains(changing, "nsx_results") {
		t.Errorf("the tools that change something are said to be %q", changing)
	}
	for _, listed := range tools.List(false) {
		if name := gjson.GetBytes(listed, "name").Str; name == "nsx_lookup" || name == "nsx_preview" {
			t.Errorf("%s is listed for a server with no account", name)
		}
	}
	if size > 15_000 {
		t.Errorf("the list costs every conversation %d characters", size)
	}
}

// A package that an operation imports names it and its arguments in text, which the compiler cannot check.
func TestEverySuggestionNamesAnOperationAndItsArguments(t *testing.T) {
	suggestion, argument := regexp.MustCompile(`advice\.(?:Suggest|For)\("([^"]+)"[,)](.*)`), regexp.MustCompile(`\)\.With\("(\w+)"`)
	source, checked := os.DirFS(".."), 0
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for _, found := range suggestion.FindAllStringSubmatch(string(text), -1) {
			checked++
			operation, known := operations().Find(found[1])
			if !known {
				t.Errorf("%s suggests %q, which is no operation", path, found[1])
				continue
			}
			for _, name := range argument.FindAllStringSubmatch(")"+found[2], -1) {
				if name[1] != "connector" && !hasParam(operation, name[1]) {
					t.Errorf("%s suggests %s with %q, which it does not take", path, operation.Name, name[1])
				}
			}
		}
		return err
	})
	if err != nil || checked < 15 {
		t.Errorf("checked %d suggestions: %v", checked, err)
	}
}

func TestEachHintIsOfAnArgumentOfItsTool(t *testing.T) {
	all := operations().Operations
	for _, operation := range all {
		if operation.Tool == nil {
			continue
		}
		for name := range operation.Tool.Hints {
			if !slices.ContainsFunc(all, func(o op.Operation) bool { return o.Tool == operation.Tool && hasParam(o, name) }) {
				t.Errorf("%s has no argument %s", operation.Tool.Name, name)
			}
		}
	}
}
