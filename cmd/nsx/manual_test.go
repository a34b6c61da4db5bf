package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nsx/internal/guard"
)

// TestManualExamples runs each console block of the manual, and looks for the
// output that it shows, in which … stands for anything. Other blocks prepare
// it: "sql ID" and "json ID TOOL" ask the sample company, and "csv NAME" is a file.
// The comment "after TOOL" calls a tool that takes no arguments.
func TestManualExamples(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join("..", "..", "docs", "*.md"))
	dir := t.TempDir()
	for _, page := range append(pages, filepath.Join("..", "..", "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), "```console") {
			name := strings.TrimSuffix(filepath.Base(page), ".md") + ".txtar"
			if err := os.WriteFile(filepath.Join(dir, name), []byte(scriptOf(string(text))), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	runScripts(t, dir)
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")
	calledTool  = regexp.MustCompile(`<!-- after (\w+) -->`)
	resultID    = regexp.MustCompile(`r_[0-9a-f]{6}`)
)

func scriptOf(page string) string {
	var script, files strings.Builder
	for _, called := range calledTool.FindAllStringSubmatch(page, -1) {
		fmt.Fprintf(&script, "ask CALLED %s {}\n", called[1])
	}
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch info, body := strings.Fields(block[1]), block[2]; {
		case len(info) == 2 && info[0] == "sql":
			info, body = append(info, "ns_runCustomSuiteQL"), string(guard.Args{}.WithText("sqlQuery", body).JSON())+"\n"
			fallthrough
		case len(info) == 3 && info[0] == "json":
			fmt.Fprintf(&script, "ask %s %s @%[1]s\n", info[1], info[2])
			fallthrough
		case len(info) == 2 && info[0] == "csv":
			fmt.Fprintf(&files, "-- %s --\n%s", info[1], body)
		case len(info) == 1 && info[0] == "console":
			for line := range strings.Lines(body) {
				script.WriteString(stepOf(strings.TrimRight(line, " \n"), script.String()))
			}
		}
	}
	return script.String() + files.String()
}

// stepOf turns a line of a console block into script. An id of the manual is a variable for the real one.
func stepOf(line, soFar string) string {
	if command, ok := strings.CutPrefix(line, "$ "); ok {
		command, fails := strings.CutSuffix(strings.Replace(command, "go run ./cmd/nsx", "nsx", 1), "# exits 1")
		return fmt.Sprintf("status %d %s\n", map[bool]int{true: 1}[fails], resultID.ReplaceAllString(command, "$$$0"))
	}
	pattern := "'^" + strings.NewReplacer("…", ".*", "'", "''").Replace(regexp.QuoteMeta(line)) + "$'\n"
	pattern = resultID.ReplaceAllString(pattern, "("+resultID.String()+")")
	if id := resultID.FindString(line); id != "" && !strings.Contains(soFar, " "+id+" ") {
		return "capture " + id + " " + pattern
	}
	return "stdout " + pattern
}
