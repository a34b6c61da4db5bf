package answers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nsx/internal/advice"
	"nsx/internal/cli"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/run"
	"nsx/internal/testkit"
)

func TestLedger(t *testing.T) {
	sample := account{connector.New(connector.Options{}), map[string]string{}}
	t.Cleanup(func() { sample.Close() })
	client, group := startGateway(t, company.Halvermoor), startGateway(t, company.Group)

	var score ledgerScore
	for _, q := range ledgerQuestions(t, books{sample.Company()}) {
		score.ask(t, client, q)
	}
	var longestOnGroup, calls, batches int
	for _, members := range longestProofs() {
		longestOnGroup = max(longestOnGroup, utf8.RuneCountInString(group.askLedger(t, members)))
	}
	underHooks := install(t, sample)
	if err := underHooks.initialise(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, view := range []string{"income-statement", "balance-sheet", "trial-balance"} {
		statement := fmt.Sprintf(`"view":%q,"period":"Nov 2026","fresh":true`, view)
		calls = max(calls, client.connectorCalls(t, statement), group.connectorCalls(t, statement))
		batches = max(batches, underHooks.batchesFor(t, advice.Suggest("ledger").With("view", view).With("period", "Nov 2026")))
	}

	const questionsRead = 30
	asked := score.covered + len(score.uncovered)
	read := client.openingChars + questionsRead*score.chars/score.covered
	t.Logf("characters: %d before the first question, %d in %d answers, %d in the longest for one figure, and %d on the group",
		client.openingChars, score.chars, score.covered, score.longestFigure, longestOnGroup)
	var table strings.Builder
	table.WriteString("| | nsx | Target |\n|---|--:|--:|\n")
	for _, row := range []struct {
		what, got, target string
		isMet             bool
	}{
		{fmt.Sprintf("Questions covered in one call, of %d", asked), fmt.Sprintf("%d (%d%%)", score.covered, 100*score.covered/asked), "at least 80%", 100*score.covered >= 80*asked},
		{"Of those, equal to the truth", fmt.Sprint(score.right), "all", score.right == score.covered},
		{"Characters of the longest answer for one figure, with scope and proof", roundedUp(score.longestFigure, 50), "at most 600", score.longestFigure <= 600},
		{"The same for consolidated figures of the company `group`", roundedUp(longestOnGroup, 50), "at most 600", longestOnGroup <= 600},
		{"Characters of the briefing, the tool list and 30 answers of mean length", roundedUp(read, 5000), "at most 45,000", read <= 45_000},
		{"Connector calls for a statement once the catalog is filled, further pages aside", fmt.Sprint(calls), "at most 4", calls <= 4},
		{"Batches of calls for a statement under hooks", fmt.Sprint(batches), "1", batches == 1},
	} {
		if !row.isMet {
			row.target += ", missed"
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", row.what, row.got, row.target)
	}
	checkManual(t, "ledger", table.String()+"\n| Question that is not covered | Why |\n|---|---|\n"+strings.Join(score.uncovered, ""))
}

// longestProofs ask for one figure each, which on the group has a bridge, rounding or a caution to tell of.
func longestProofs() []string {
	return []string{
		`"view":"activity","accounts":["net income"],"period":"2026-04..2026-12"`,
		`"view":"activity","accounts":["revenue"],"period":"Nov 2026","budget":"annual"`,
		`"view":"balance","accounts":["assets"],"period":"Nov 2026"`,
		`"view":"payables","period":"Nov 2026"`,
		`"view":"receivables","period":"2026-10-31","where":"bucket=over 90"`,
		`"view":"documents","of":"invoices","period":"Nov 2026"`,
	}
}

// roundedUp keeps a small change of wording from outdating the manual.
func roundedUp(number, step int) string {
	return "up to " + humanize.Comma(int64((number+step-1)/step*step))
}

type ledgerScore struct {
	covered, right       int
	chars, longestFigure int
	// uncovered has a row of the manual for each such question.
	uncovered []string
}

func (s *ledgerScore) ask(t *testing.T, client *gatewayClient, q ledgerQuestion) {
	if q.uncovered != "" {
		s.uncovered = append(s.uncovered, fmt.Sprintf("| %s | %s |\n", q.text, q.uncovered))
		return
	}
	answer := client.askLedger(t, q.arguments)
	if *transcript != "" && strings.Contains(q.id, *transcript) {
		t.Logf("%s: %s\n%s", q.id, q.text, answer)
	}
	chars := utf8.RuneCountInString(answer)
	s.covered++
	s.chars += chars
	if isOneFigure := q.figures[0].place == only(q.figures[0].column) && !strings.Contains(q.arguments, `"by"`); isOneFigure {
		s.longestFigure = max(s.longestFigure, chars)
	}
	if err := q.check(answer); err != nil {
		t.Errorf("%s: %v\n%s", q.id, err, answer)
		return
	}
	s.right++
}

func (q ledgerQuestion) check(answer string) error {
	rounding, err := statedRounding(answer)
	if err != nil {
		return err
	}
	for _, want := range q.figures {
		got, err := want.read(answer)
		if err != nil {
			return err
		}
		if want.truth.IsZero() || got.Sub(want.truth).Abs().GreaterThan(rounding) {
			return fmt.Errorf("%s %s is %s, and the truth is %s", want.rows, want.column, got, want.truth)
		}
	}
	return nil
}

// gatewayClient is an MCP client of the real gateway, in front of the sample company.
type gatewayClient struct {
	*mcp.ClientSession
	// log has a line for each call that the connector received.
	log string
	// openingChars counts the briefing and the tool list.
	openingChars int
}

func startGateway(t *testing.T, name string) *gatewayClient {
	nsx, home := testkit.Binary(t), t.TempDir()
	client := &gatewayClient{log: filepath.Join(home, "calls.jsonl")}
	cmd := exec.Command(nsx, "gateway", "--name", "netsuite", "--", nsx, "demo", "serve", "--company", name, "--log", client.log)
	cmd.Env = []string{"NSX_DATA_DIR=" + filepath.Join(home, "data"), "HOME=" + home, "NSX_KEYRING=off"}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	client.ClientSession = session
	client.openingChars = utf8.RuneCountInString(session.InitializeResult().Instructions) + utf8.RuneCount(rawjson.Encode(listed.Tools))
	return client
}

// askLedger takes the members of the arguments' object, and returns all the text of the answer.
func (c *gatewayClient) askLedger(t *testing.T, members string) string {
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "nsx_ledger", Arguments: jsontext.Value("{" + members + "}")})
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, block := range result.Content {
		blocks = append(blocks, block.(*mcp.TextContent).Text)
	}
	answer := strings.Join(blocks, "\n")
	if result.IsError || strings.Contains(answer, "DIFFERS") {
		t.Errorf("%s failed:\n%s", members, answer)
	}
	// Whether an answer gives the age of its reads depends on the speed of the machine.
	return regexp.MustCompile(`(?m)^.*fresh reads it again\.\n?`).ReplaceAllString(answer, "")
}

// connectorCalls counts the first pages that the connector is asked for during a request.
func (c *gatewayClient) connectorCalls(t *testing.T, members string) int {
	firstPages := func() (calls int) {
		log, err := os.ReadFile(c.log)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(log)) {
			if gjson.Get(line, "arguments.pageIndex").Int() == 0 {
				calls++
			}
		}
		return calls
	}
	before := firstPages()
	c.askLedger(t, members)
	return firstPages() - before
}

// batchesFor plays an agent under hooks. It counts how often a command lists calls before it answers.
func (in *installation) batchesFor(t *testing.T, command advice.Suggestion) int {
	const giveUp = 5
	s := session{installation: in, name: string(command.Request)}
	env := in.env
	env.Session, env.Connect = s.name, func(string) (*run.Runner, error) { return nil, nil }
	var shown strings.Builder
	for batches := range giveUp {
		answer, err := cli.Apps().Operations.Ask(t.Context(), env, command)
		if err != nil {
			t.Fatal(err)
		}
		shown.Reset()
		if err := answer.Show(op.Display{Out: &shown, JSON: true}); err != nil {
			t.Fatal(err)
		}
		if gjson.Get(shown.String(), "verdict").Str == "tied" {
			return batches
		}
		for _, listed := range gjson.Get(shown.String(), "calls").Array() {
			if err := s.allPages(t.Context(), call{tool: listed.Get("tool").Str, args: listed.Get("arguments").Raw}, false); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Errorf("%s did not come to a tied answer: %s", command.Request, &shown)
	return giveUp
}
