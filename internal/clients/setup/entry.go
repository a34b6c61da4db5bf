// Package setup puts the gateway and the skills into a client, takes them out, and checks them.
package setup

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/rawjson"
	"nsx/internal/signin/keys"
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

// gatewayVariables lead the gateway to the terminal's settings, audit log, sign-in and network.
func gatewayVariables() []string {
	return []string{
		"NSX_DATA_DIR", "NSX_KEYRING", store.DatabaseVariable, keys.Variable, keys.FileVariable,
		"XDG_DATA_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
	}
}

// keyVariablesInUse are those of [gatewayVariables] that look like secrets, if this shell has them.
func keyVariablesInUse() []string {
	return slices.DeleteFunc([]string{keys.Variable, keys.FileVariable}, func(name string) bool { return os.Getenv(name) == "" })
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
		for _, name := range append(keyVariablesInUse(), l.referenced()...) {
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
