package setup

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/rawjson"
)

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
