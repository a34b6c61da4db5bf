package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
	"nsx/internal/testkit/teamkit"
)

var releaseDir = flag.String("release.dir", "", "write a dump of a team's database into this folder of testdata/releases")

// A release's folder has the dump, the key that it was written under, and what its one client holds.
const (
	dumpFile   = "database.sql"
	keyFile    = "database.keys"
	clientFile = "database-client.json"
)

// A dump has these addresses in place of the ports of the run that made it.
const (
	dumpedGateway  = "http://gateway.invalid"
	dumpedNetSuite = "http://netsuite.invalid"
)

func TestAReleasedDatabaseOpens(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob(filepath.Join("..", "testdata", "releases", "*", dumpFile))
	if len(dumps) == 0 {
		t.Fatal("no dumps found", err)
	}
	for _, dump := range dumps {
		dir := filepath.Dir(dump)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			database, key := testkit.Database(t), filepath.Join(t.TempDir(), keyFile)
			runSQL(t, database, fileText(t, dump))
			putText(t, key, fileText(t, filepath.Join(dir, keyFile)))
			g := startTeam(t, database, "--key-file", key)
			moveTeam(t, database, dumpedGateway, g.URL, g.netSuiteOrigin())

			contains(t, "the audit log", g.admin("audit", "verify"), "The chain holds", "match their hashes")
			contains(t, "the events", g.admin("audit", "export", "--jsonl", "--out", "-"), `"sub":"0000001_SB1:1"`, "no-secrets", "ns_createRecord")
			contains(t, "the settings", g.admin("config", "show"), "36500", "7000")
			contains(t, "the policies", g.admin("policy", "list"), "no-secrets")
			contains(t, "the recipe", g.admin("recipe", "show", "customers"), "FROM customer")
			contains(t, "the catalog", g.admin("subsidiaries", "--connector", "netsuite"), "Halvermoor Inc.")
			contains(t, "the writes", g.admin("writes", "--connector", "netsuite"), "done", "vendor")
			// Newest first: seven pages, of which those between the first and the last are joined only now.
			var counts []string
			for line := range strings.Lines(g.admin("results", "list", "--limit", "50")) {
				if strings.Contains(line, "Paged customers") {
					counts = append(counts, gjson.Get(g.admin("results", "agg", savedID.FindString(line), "--count", "--json"), "rows.0.0").Str)
				}
			}
			if got := strings.Join(counts, " "); got != "35 30 25 20 15 10 5" {
				t.Errorf("the pages have %q rows", got)
			}

			contains(t, "the sign-ins", g.admin("signins", "list"), "Cora Example", "Controller")
			held := gjson.Parse(fileText(t, filepath.Join(dir, clientFile)))
			id := held.Get("client_id").Str
			client := teamkit.Client{Team: g.Team, ID: id, Credentials: url.Values{"client_id": {id}}}
			tokens, err := client.Refresh(held.Get("refresh_token").Str)
			if err != nil || g.statusOf(tokens.Access) != g.statusOf(g.connect(standin.Amir, standin.Accountant)) {
				t.Errorf("the client's grant is not as good as a new one: %v", err)
			}
			// Both sign-ins can move to a new key only if their tokens open.
			putText(t, key, keys.New()+"\n"+fileText(t, key))
			contains(t, "a new key", g.admin("keys", "reencrypt", "--key-file", key, "--json"), `"reencrypted":2`)
		})
	}
}

// TestDumpADatabase stores one of everything that a team's database holds, for [TestAReleasedDatabaseOpens].
func TestDumpADatabase(t *testing.T) {
	if *releaseDir == "" {
		t.Skip("this runs for a release, on Linux, with -release.dir")
	}
	dir, err := filepath.Abs(*releaseDir)
	database, key := testkit.Database(t), filepath.Join(dir, keyFile)
	settings := []byte("read_only = false\nresults_retention_days = 36500\n")
	if err := cmp.Or(err, storetest.At(t, database).WriteBlob(t.Context(), "config.toml", settings)); err != nil {
		t.Fatal(err)
	}
	putText(t, key, keys.New()+"\n")
	g := startTeam(t, database, "--key-file", key)
	g.admin("config", "set", "inline_max_chars=7000")
	t.Chdir(t.TempDir())
	putText(t, "no-secrets.rego", "package no_secrets\n\ndefault allow := false\n\nallow if not contains(json.marshal(input), \"top secret\")\n")
	// The audit log keeps a policy's path for good, and this one names no folder of the machine.
	g.admin("policy", "add", "/proc/self/cwd/no-secrets.rego", "--direction", "ingress")
	saved := g.admin("sql", "run", "--sample=single", "SELECT id, companyname FROM customer ORDER BY id FETCH FIRST 3 ROWS ONLY")
	g.admin("recipe", "save", "customers", savedID.FindString(saved))

	// Commands see what a caller without a name has stored.
	local := nsxCommand(t, "", "gateway", "--name", "netsuite", "--max-pages", "7", "--", testkit.Binary(t), "demo", "serve")
	local.Env = append(local.Env, g.env...)
	connectSDK(t, &mcp.CommandTransport{Command: local}).converse(
		step{Tool: "ns_getSubsidiaries", Input: "{}"},
		step{Tool: "ns_runCustomSuiteQL", Input: object("description", "Paged customers", "sqlQuery", "SELECT id, companyname FROM customer ORDER BY id", "pageSize", 5)},
		previewVendor,
		step{Tool: "ns_createRecord", Input: newVendor, Approve: true},
	)

	client, err := g.Register("Test")
	if err != nil {
		t.Fatal(err)
	}
	tokens, err := client.Connect(g.Browser(), standin.Cora, standin.Controller)
	if err != nil {
		t.Fatal(err)
	}
	dialGateway(t, g.URL+"/mcp", tokens.Access).converse(query("SELECT id, name FROM subsidiary ORDER BY id"))
	putText(t, filepath.Join(dir, clientFile), object("client_id", client.ID, "refresh_token", tokens.Refresh)+"\n")

	// Times are moved two centuries on, in whichever unit they are, so that nothing expires.
	moveTeam(t, database, g.URL, dumpedGateway, dumpedNetSuite)
	runSQL(t, database, `UPDATE oauth_tokens SET expires = expires * 5; UPDATE oauth_clients SET expires = expires * 5;
		UPDATE sign_ins SET renewed_at = renewed_at * 5`)
	putText(t, filepath.Join(dir, dumpFile), plainDump(t, database))
}

func (g teamGateway) netSuiteOrigin() string {
	return strings.TrimSuffix(g.NetSuite, standin.ConnectorPath)
}

// moveTeam binds the grants to another gateway, and the sign-ins to another NetSuite.
func moveTeam(t *testing.T, database, oldGateway, gateway, netSuite string) {
	t.Helper()
	runSQL(t, database, fmt.Sprintf(`UPDATE oauth_tokens SET detail = replace(detail, '%s', '%s'); UPDATE sign_ins SET server = '%s'`, oldGateway, gateway, netSuite))
}

// plainDump returns statements that fill whichever schema they run in.
func plainDump(t *testing.T, database string) string {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	options := address.Query()
	schema := options.Get("search_path")
	options.Del("search_path")
	address.RawQuery = options.Encode()
	dump, err := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", "--schema", schema, address.String()).Output()
	if err != nil {
		t.Fatal(err)
	}
	setting := regexp.MustCompile(`(?m)^(--|--\s.*|\\(un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog.set_config.*|CREATE SCHEMA .*)\n+`)
	return strings.ReplaceAll(setting.ReplaceAllString(string(dump), ""), schema+".", "")
}

func runSQL(t *testing.T, database, statements string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), database)
	if err == nil {
		_, err = conn.Exec(t.Context(), statements)
		err = cmp.Or(err, conn.Close(t.Context()))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func putText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
