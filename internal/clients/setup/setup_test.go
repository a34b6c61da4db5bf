package setup

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/clients"
	_ "nsx/internal/testkit/seeded"
)

// desk is one client's file in a scratch folder.
type desk struct {
	t       rapid.TB
	client  clients.Client
	dir     string
	path    string
	records Records
}

func newDesk(t rapid.TB, dir, client, text string) desk {
	found, err := clients.Find(client)
	d := desk{t, found, dir, filepath.Join(dir, "settings"), Records(filepath.Join(dir, "records"))}
	d.check(err)
	d.write(text)
	return d
}

func (d desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) write(text string) { d.check(os.WriteFile(d.path, []byte(text), 0o600)) }

func (d desk) text() string {
	data, err := os.ReadFile(d.path)
	d.check(err)
	return string(data)
}

func (d desk) open() (*Place, error) {
	return d.records.Open(d.client, clients.Paths{File: d.path, Skills: filepath.Join(d.dir, "skills")})
}

func launchOf(name, url string) Launch {
	return Launch{Name: name, Command: `C:\a user's "tools"\nsx.exe`, Args: []string{"gateway", "--name", name, "--url", url}, Env: map[string]string{"NSX_DATA_DIR": url}}
}

func (d desk) install(launch Launch, replace bool) (Report, error) {
	place, err := d.open()
	if err != nil {
		return Report{}, err
	}
	return place.Install([]Launch{launch}, replace)
}

func (d desk) mustInstall(launch Launch, want Outcome) Report {
	d.t.Helper()
	report, err := d.install(launch, want == Replaced)
	if err != nil || report.Entries[0].Outcome != want {
		d.t.Fatalf("got %+v, %v; want %s in:\n%s", report, err, want, d.text())
	}
	return report
}

func (d desk) uninstallTo(want string) {
	d.t.Helper()
	place, err := d.open()
	d.check(err)
	_, err = place.Uninstall("", func(string) error { return nil })
	d.check(err)
	if got := d.text(); got != want {
		d.t.Fatalf("uninstalling left\n%q\nwant\n%q", got, want)
	}
}

func drawJSON(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\n\n    ", " // é, } \n", "/* { */", "\n  // note\n  "}).Draw(t, "gap")
	}
	object := func(members ...string) string {
		var kept []string
		for _, member := range members {
			if rapid.Bool().Draw(t, "kept") {
				kept = append(kept, gap()+member+gap())
			}
		}
		text := strings.Join(kept, ",")
		if kept != nil && rapid.Bool().Draw(t, "trailing comma") {
			text += ","
		}
		return "{" + text + gap() + "}"
	}
	if rapid.IntRange(0, 9).Draw(t, "blank") == 0 {
		return gap()
	}
	servers := object(`"wiki":`+gap()+`{"url":"https://wiki.example"}`, `"a/b~":{"args":"odd"}`)
	return gap() + object(`"n":1.10`, `"mcpServers":`+gap()+servers, `"big":12345678901234567890`) + gap()
}

func drawTOML(t *rapid.T) string {
	var text strings.Builder
	for _, part := range []string{
		"# mine\n", "model = 'x' # why\n", "note = \"\"\"\n[mcp_servers.books]\n\"\"\"\n", "\n", "[mcp_servers]\n",
		"[mcp_servers.wiki]\nargs = [\n  'a', # b\n]\n", "  [ mcp_servers . \"books.eu\" ] # near\nurl = 'x'\n", "\n\n", "[[list]]\nat = 2026-01-01T00:00:00+02:00\nx = nan\n", "# last\n",
	} {
		if rapid.Bool().Draw(t, "kept") {
			text.WriteString(part)
		}
	}
	return text.String()
}

func isSubsequence(part, whole string) bool {
	for _, letter := range whole {
		part = strings.TrimPrefix(part, string(letter))
	}
	return part == ""
}

func TestUninstallingRestoresEveryByte(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		client, text := "gemini", drawJSON(t)
		if rapid.Bool().Draw(t, "TOML") {
			client, text = "codex", drawTOML(t)
		}
		if rapid.Bool().Draw(t, "no last line end") {
			text = strings.TrimSuffix(text, "\n")
		}
		windows := strings.Contains(text, "\n") && rapid.Bool().Draw(t, "Windows")
		if windows {
			text = byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")
		}
		dir, _ := os.MkdirTemp(root, "") // writing the file fails without it
		d := newDesk(t, dir, client, text)

		d.mustInstall(launchOf("books", "https://a.example"), Added)
		installed := d.text()
		if !isSubsequence(text, installed) || windows && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
			t.Fatalf("%q became %q", text, installed)
		}
		d.mustInstall(launchOf("books", "https://a.example"), Unchanged)
		d.mustInstall(launchOf("My Books.2", "https://b.example"), Added)
		d.mustInstall(launchOf("books", "https://c.example"), Updated)
		d.uninstallTo(text)
	})
}

func TestNullStandsForNoServers(t *testing.T) {
	const text = `{"mcpServers": null, "n": 1}`
	d := newDesk(t, t.TempDir(), "copilot", text)
	d.mustInstall(launchOf("books", "https://a.example"), Added)
	d.uninstallTo(text)
}

func TestAClientThatWithholdsTheKeysIsToldToPassThemOn(t *testing.T) {
	t.Setenv("NSX_KEYS", "the key itself")
	for client, want := range map[string]string{"codex": `'NSX_KEYS'`, "gemini": `"NSX_KEYS": "${NSX_KEYS}"`} {
		d := newDesk(t, t.TempDir(), client, "")
		d.mustInstall(launchOf("books", "https://a.example"), Added)
		if !strings.Contains(d.text(), want) || strings.Contains(d.text(), "the key itself") {
			t.Errorf("want %s, and not its value, in\n%s", want, d.text())
		}
	}
}

func TestWhatTheUserChangedLaterStays(t *testing.T) {
	for client, c := range map[string]struct{ before, old, edit, after string }{
		"cursor": {"{\n  \"a\": 1 // one\n}\n", `"a": 1`, `"a": 2`, "{\n  \"a\": 2 // one\n}\n"},
		"codex":  {"a = 1\n", "1200\n", "1200\n\n[mcp_servers.books.tools.x]\napproval_mode = 'approve'\n\n# mine\n[b]\n", "a = 1\n\n# mine\n[b]\n"},
	} {
		d := newDesk(t, t.TempDir(), client, c.before)
		d.mustInstall(launchOf("books", "https://a.example"), Added)
		d.write(strings.Replace(d.text(), c.old, c.edit, 1))
		d.uninstallTo(c.after)
	}
}

func TestAnUpdateKeepsWhatTheUserAddedToTheEntry(t *testing.T) {
	for client, text := range map[string]string{
		"copilot": `{"mcpServers":{"books":{"command":"nsx", /* kept */ "args":["gateway"],"timeout":77,"env":{"MINE":"x"}}}}`,
		"codex":   "[mcp_servers.books]\ncommand = \"nsx\" # kept\nargs = [\n 'gateway',\n]\ntool_timeout_sec = 77\n\n[mcp_servers.books.env]\nMINE = 'x'\n",
	} {
		d := newDesk(t, t.TempDir(), client, text)
		d.mustInstall(launchOf("books", "https://a.example"), Updated)
		d.mustInstall(launchOf("books", "https://a.example"), Unchanged)
		for _, part := range []string{"kept", "77", "MINE", "NSX_DATA_DIR", "--url"} {
			if !strings.Contains(d.text(), part) {
				t.Errorf("%s lacks %s:\n%s", client, part, d.text())
			}
		}
	}
}

func TestAnotherEntryIsReplacedOnlyWhenToldAndComesBack(t *testing.T) {
	for client, text := range map[string]string{
		"vscode": "{\"servers\": {\n\t\"books\": { /* mine */ \"url\": \"https://a.example\"},\n\t\"twin\": {\"command\":\"npx\",\"args\":[\"mcp-remote\",\"https://A.example/all\"]}}}",
		"codex":  "[mcp_servers.books] # mine\nurl = 'https://a.example'\n\n[mcp_servers.twin]\nurl = 'https://a.example:443/'\n\n[mcp_servers.books.http_headers]\nA = 'b'",
	} {
		d := newDesk(t, t.TempDir(), client, text)
		if _, err := d.install(launchOf("books", "https://a.example"), false); err == nil || !strings.Contains(err.Error(), "--replace") || d.text() != text {
			t.Errorf("%s: %v", client, err)
		}
		report := d.mustInstall(launchOf("books", "https://a.example"), Replaced)
		if len(report.Notes) != 1 || !strings.Contains(report.Notes[0], `"twin" reaches the same server`) || strings.Contains(d.text(), "mine") {
			t.Errorf("%s: %q in\n%s", client, report.Notes, d.text())
		}
		d.uninstallTo(text)
	}
}

func TestAFileThatCannotBeKeptIsRefused(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"cursor", "{\n\"a\": }", "line 2"},
		{"cursor", `[]`, "not a JSON object"},
		{"cursor", `{"mcpServers":[]}`, "does not hold servers by name"},
		{"cursor", `{"mcpServers":{},"mcpServers":{}}`, `"mcpServers" twice`},
		{"cursor", "\xff\xfe{\x00}\x00", "not in UTF-8"},
		{"codex", "\na = ", "line 2"},
		{"codex", "mcp_servers = { wiki = { url = 'x' } }", "edit it by hand"},
		{"codex", "[mcp_servers]\nbooks = { url = 'x' }", "edit it by hand"},
	} {
		d := newDesk(t, t.TempDir(), c.client, c.text)
		_, err := d.install(launchOf("books", "https://a.example"), true)
		if files, _ := os.ReadDir(d.dir); err == nil || !strings.Contains(err.Error(), c.want) || d.text() != c.text || len(files) != 1 {
			t.Errorf("%q: %v, leaving %v", c.text, err, files)
		}
	}
}

func TestALinkedFileStaysLinkedAndKeepsItsMode(t *testing.T) {
	d := newDesk(t, t.TempDir(), "cursor", "{}")
	d.check(os.Chmod(d.path, 0o640))
	d.check(os.Rename(d.path, d.path+".real"))
	if err := os.Symlink("settings.real", d.path); err != nil {
		t.Skip(err)
	}
	d.mustInstall(launchOf("books", "https://a.example"), Added)
	info, err := os.Stat(d.path + ".real")
	d.check(err)
	if info.Size() < 100 || info.Mode().Perm() != 0o640 {
		t.Errorf("the real file has %d bytes and the mode %v", info.Size(), info.Mode())
	}
}

func TestSkillsSpeakOfToolsAlone(t *testing.T) {
	untrue := regexp.MustCompile("(?i)hook|\\{\\{|ns-explorer|`nsx [a-z]+")
	for skill, files := range skills() {
		delete(files, markFile)
		for name, text := range files {
			if found := untrue.FindString(strings.ReplaceAll(text, "`nsx doctor`", "")); found != "" || text == "" {
				t.Errorf("%s/%s is empty or has %q", skill, name, found)
			}
		}
	}
}
