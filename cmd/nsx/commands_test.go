package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"hook":      runHook,
		"capture":   capture,
		"field":     field,
		"status":    status,
		"maxchars":  maxChars,
		"nowhere":   nowhere,
		"ask":       askSample,
		"ties":      ties,
		"bank":      writeStatement,
		"makecalls": makeCalls,
		"workbook":  printWorkbook,
		"edit":      editFile,
		"editzip":   editZip,
	}
}

// hook pre|post|failure TOOL INPUT [PAYLOAD|ERROR] plays the host for one hook.
// INPUT, PAYLOAD and ERROR are text, or @FILE. $CONNECTOR, $SESSION, $AGENT and
// $CALL say who calls. The answer is left on stdout as the agent would read it,
// a "name: text" for each part, and as it was printed in hook.json.
func runHook(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 3 {
		ts.Fatalf("usage: hook pre|post|failure TOOL INPUT [PAYLOAD|ERROR]")
	}
	playHost(ts, args...)
}

func playHost(ts *testscript.TestScript, args ...string) {
	input := map[string]any{
		"session_id":      cmp.Or(ts.Getenv("SESSION"), "session-1"),
		"transcript_path": ts.MkAbs("transcript.jsonl"),
		"agent_type":      ts.Getenv("AGENT"),
		"tool_use_id":     cmp.Or(ts.Getenv("CALL"), "call-1"),
		"tool_name":       fmt.Sprintf("mcp__%s__%s", cmp.Or(ts.Getenv("CONNECTOR"), "netsuite"), args[1]),
		"tool_input":      jsontext.Value(textOrFile(ts, args[2])),
	}
	switch args[0] {
	case "post":
		input["tool_response"] = []map[string]string{{"type": "text", "text": textOrFile(ts, args[3])}}
	case "failure":
		input["error"] = textOrFile(ts, args[3])
	}
	data, err := json.Marshal(input)
	ts.Check(err)
	writeFile(ts, "hook-input.json", string(data))

	var stdout strings.Builder
	cmd := command(ts, "nsx", "hook", args[0])
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(string(data)), &stdout, ts.Stderr()
	ts.Check(cmd.Run())
	writeFile(ts, "hook.json", stdout.String())
	out := ts.Stdout()
	gjson.Get(stdout.String(), "hookSpecificOutput").ForEach(func(name, value gjson.Result) bool {
		if name.Str != "hookEventName" {
			fmt.Fprintf(out, "%s: %s\n", name, value)
		}
		return true
	})
}

// capture NAME REGEXP sets $NAME to the first match in stdout, or to its group if it has one.
func capture(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: capture NAME REGEXP")
	}
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %#q in stdout", args[1])
	}
	ts.Setenv(args[0], match[len(match)-1])
}

// field PATH JSON checks one value, by its gjson path, of the JSON on stdout.
func field(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: field PATH JSON")
	}
	if got := gjson.Get(ts.ReadFile("stdout"), args[0]).Raw; (got == args[1]) == neg {
		ts.Fatalf("%s is %s", args[0], cmp.Or(got, "missing"))
	}
}

// status CODE PROGRAM ARGS... is exec with an exact exit status.
func status(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status CODE PROGRAM ARGS...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// maxchars COUNT checks the length of stdout.
func maxChars(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: maxchars COUNT")
	}
	most, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := utf8.RuneCountInString(ts.ReadFile("stdout")); got > most {
		ts.Fatalf("stdout has %d characters", got)
	}
}

func textOrFile(ts *testscript.TestScript, arg string) string {
	if name, ok := strings.CutPrefix(arg, "@"); ok {
		return ts.ReadFile(name)
	}
	return arg
}

func writeFile(ts *testscript.TestScript, name, content string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o600))
}

// command prepares a program with the script's folder and data, and nothing of the real environment.
func command(ts *testscript.TestScript, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"HOME", "USERPROFILE", "NSX_DATA_DIR", "NSX_DATABASE_URL", "PATH", "GORACE", "GOCOVERDIR", "SYSTEMROOT"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	return cmd
}
