// Package setup puts the gateway and the skills into a client, takes them out, and checks them.
package setup

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/rawjson"
	"nsx/internal/store"
)

// Launch is how to start the gateway.
type Launch struct {
	// Name is the connector's.
	Name    string
	Command string
	Args    []string
	Env     map[string]string
}

// callLimit outlasts the quarter of an hour that a person has to approve a write.
const callLimit = 20 * time.Minute

// The members of an entry that nsx reads or writes.
const (
	commandKey = "command"
	argsKey    = "args"
	envKey     = "env"
	listedKey  = "env_vars"
)

// key returns the entry's name in the client's file. Codex takes no other characters in one.
func (l Launch) key(client clients.Client) string {
	if client.Settings.TOML {
		return regexp.MustCompile(`[^\w:@/.-]`).ReplaceAllString(l.Name, "_")
	}
	return l.Name
}

// referenced lists the variables that the gateway's headers read.
func (l Launch) referenced() []string {
	var names []string
	for _, match := range regexp.MustCompile(`\$\{(\w+)\}`).FindAllStringSubmatch(strings.Join(l.Args, " "), -1) {
		names = append(names, match[1])
	}
	return names
}

// gatewayVariables lead the gateway to the terminal's settings, audit log, keyring and network.
func gatewayVariables() []string {
	return []string{
		"NSX_DATA_DIR", "NSX_KEYRING", store.DatabaseVariable, "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
	}
}

// entry returns the client's entry for a launch. Of an earlier one it keeps all that the user may have added.
func (l Launch) entry(client clients.Client, earlier rawjson.Object) rawjson.Object {
	settings, entry := client.Settings, earlier
	setOnce := func(key string, value any) {
		if entry.Get(key) == nil {
			entry = entry.With(key, rawjson.Encode(value))
		}
	}
	if settings.Type != "" {
		setOnce("type", settings.Type)
	}
	entry = entry.With(commandKey, rawjson.Encode(l.Command)).With(argsKey, rawjson.Encode(l.Args))

	env := rawjson.Members(entry.Get(envKey))
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		env = env.With(name, rawjson.Encode(l.Env[name]))
	}
	switch settings.Variables {
	case clients.SecretsReferenced:
		for _, name := range l.referenced() {
			if env.Get(name) == nil {
				env = env.With(name, rawjson.Encode("${"+name+"}"))
			}
		}
	case clients.Listed:
		listed := rawjson.Elements(entry.Get(listedKey))
		for _, name := range append(gatewayVariables(), l.referenced()...) {
			if !slices.ContainsFunc(listed, func(other jsontext.Value) bool { return sameValue(other, rawjson.Encode(name)) }) {
				listed = append(listed, rawjson.Encode(name))
			}
		}
		entry = entry.With(listedKey, rawjson.Encode(listed))
	case clients.Inherited:
	}
	if len(env) > 0 {
		entry = entry.With(envKey, env.JSON())
	}
	if settings.ListsTools {
		setOnce("tools", []string{"*"})
	}
	switch {
	case settings.TimeoutKey == "":
	case settings.TOML:
		setOnce(settings.TimeoutKey, int(callLimit.Seconds()))
	default:
		setOnce(settings.TimeoutKey, callLimit.Milliseconds())
	}
	return entry
}

// Text returns a file of settings that holds this entry alone.
func (l Launch) Text(client clients.Client) (string, error) {
	return formatOf(client).add("", l.key(client), l.entry(client, nil))
}

func sameValue(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	return a.Canonicalize() == nil && b.Canonicalize() == nil && string(a) == string(b)
}

// server is an entry in a client's file, whoever wrote it.
type server struct {
	name  string
	entry rawjson.Object
}

func (s server) command() string { return s.entry.Text(commandKey) }

func (s server) args() []string {
	var args []string
	if json.Unmarshal(s.entry.Get(argsKey), &args) != nil {
		return nil
	}
	return args
}

// isGateway reports whether the entry starts nsx's gateway: this program's, or that of one named like it.
func (s server) isGateway() bool {
	args := s.args()
	if len(args) == 0 || args[0] != "gateway" {
		return false
	}
	program := strings.ToLower(filepath.Base(strings.ReplaceAll(s.command(), `\`, "/")))
	return regexp.MustCompile(`^nsx\b`).MatchString(program) || isThisProgram(s.command())
}

func isThisProgram(path string) bool {
	self, err := os.Executable()
	if err != nil {
		return false
	}
	mine, err := os.Stat(self)
	other, otherErr := os.Stat(path)
	return err == nil && otherErr == nil && os.SameFile(mine, other)
}

func (s server) isOff() bool {
	return s.entry.Get("enabled").Kind() == 'f' || s.entry.Get("disabled").Kind() == 't'
}

func (s server) servesSample() bool {
	command := s.target().command
	return len(command) > 2 && command[1] == "demo" && command[2] == "serve"
}

// target is what an entry reaches: addresses, or a command.
type target struct {
	hosts   []string
	command []string
}

func (s server) target() target {
	words := append([]string{s.command()}, s.args()...)
	var found target
	for _, word := range append(words, s.entry.Text("url"), s.entry.Text("httpUrl"), s.entry.Text("serverUrl")) {
		if address, err := url.Parse(strings.TrimPrefix(word, "--url=")); err == nil && strings.HasPrefix(address.Scheme, "http") && address.Host != "" {
			found.hosts = append(found.hosts, strings.TrimSuffix(strings.ToLower(address.Host), ":443"))
		}
	}
	if s.isGateway() {
		dash := slices.Index(words, "--")
		if dash < 0 {
			return found
		}
		words = words[dash+1:]
	}
	// nsx writes full paths where a person may not.
	for _, word := range words {
		if word != "" {
			found.command = append(found.command, strings.TrimSuffix(filepath.Base(word), ".exe"))
		}
	}
	return found
}

// overlaps goes by hosts, because one account serves its tools at several paths.
func (t target) overlaps(other target) bool {
	return slices.ContainsFunc(t.hosts, func(host string) bool { return slices.Contains(other.hosts, host) }) ||
		t.hosts == nil && t.command != nil && slices.Equal(t.command, other.command)
}

// bypasses names the entries that reach a gateway's server without it.
func bypasses(servers []server, gateway server) []string {
	var names []string
	for _, other := range servers {
		if !other.isGateway() && !other.isOff() && other.target().overlaps(gateway.target()) {
			names = append(names, other.name)
		}
	}
	return names
}
