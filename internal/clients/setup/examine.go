package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"nsx/internal/clients"
	"nsx/internal/install"
	"nsx/internal/rawjson"
)

// Examiner checks what clients' files say. It starts no program that they name.
type Examiner struct {
	Records Records
	DataDir string
	// Claims reports whether an app would guard a server of this name or address.
	Claims func(server string) bool
}

// Standing is how one client is set up.
type Standing struct {
	Findings []install.Finding
	// HasGateway is set if one of its files has an entry that starts the gateway.
	HasGateway bool
}

// filesOf returns a client's usual file, and any other that nsx has changed.
func (r Records) filesOf(client clients.Client) []string {
	var files []string
	if usual, err := client.Paths(); err == nil {
		files = append(files, usual.File)
	}
	for _, kept := range r.of(client.Name) {
		if !slices.Contains(files, kept.File) {
			files = append(files, kept.File)
		}
	}
	return files
}

// HasGateway reports whether one of a client's files has it start the gateway.
func (r Records) HasGateway(client clients.Client) bool {
	return slices.ContainsFunc(r.filesOf(client), func(path string) bool {
		f, err := readFile(client, path)
		return err == nil && slices.ContainsFunc(f.gateways(), func(s server) bool { return !s.isOff() })
	})
}

// Examine checks each of a client's files.
func (e Examiner) Examine(client clients.Client) Standing {
	standing := Standing{HasGateway: e.Records.HasGateway(client)}
	usual, _ := client.Paths() // without a home folder, there are no settings to find
	for _, path := range e.Records.filesOf(client) {
		place, err := e.Records.Open(client, clients.Paths{File: path})
		if err != nil {
			standing.Findings = append(standing.Findings, install.Warning(client.Name, err.Error(), "do as it says; until then nsx cannot tell what "+client.Title+" guards"))
			continue
		}
		again := "run " + client.InstallCommand()
		if path != usual.File {
			again += " with --file " + path
		}
		standing.Findings = append(standing.Findings, e.examinePlace(place, again)...)
	}
	if hasPlugin(client, usual.Plugins) {
		remedy := "remove the plugin there"
		if !standing.HasGateway {
			remedy += ", and run " + client.InstallCommand()
		}
		standing.Findings = append(standing.Findings, install.Warning(client.Name, client.Title+" has nsx's Claude Code plugin, which guards nothing there", remedy))
	}
	return standing
}

func (e Examiner) examinePlace(p *Place, again string) []install.Finding {
	f, check := p.file, p.file.client.Name
	var findings []install.Finding
	var direct []string
	for _, gateway := range f.gateways() {
		findings = append(findings, e.examineGateway(f, gateway, again))
		direct = append(direct, bypasses(f.servers, gateway)...)
	}
	for _, other := range f.servers {
		switch {
		case slices.Contains(direct, other.name):
			detail := fmt.Sprintf("%q reaches a gateway's server directly, so its calls are not guarded", other.name)
			findings = append(findings, install.Finding{Check: check, State: install.Fail, Detail: detail, Remedy: "remove it from " + f.path})
		case !other.isGateway() && !other.isOff() && slices.ContainsFunc(append(other.target().hosts, other.name), e.Claims):
			detail := fmt.Sprintf("%q in %s does not start the gateway, so its calls are not guarded", other.name, f.path)
			findings = append(findings, install.Warning(check, detail, "unless it is your team's gateway, "+again+" with that server and --replace"))
		}
	}
	if len(f.gateways()) > 0 && p.record.Skills != "" && !skillsAreCurrent(p.record.Skills) {
		findings = append(findings, install.Warning(check, "the skills in "+p.record.Skills+" are missing, or not this nsx's", again))
	}
	return findings
}

func (e Examiner) examineGateway(f *file, gateway server, again string) install.Finding {
	check := f.client.Name
	program, err := exec.LookPath(gateway.command())
	switch dataDir := e.dataDirOf(f.client, gateway); {
	case gateway.isOff():
		return install.Warning(check, fmt.Sprintf("the gateway %q is turned off", gateway.name), "turn it on in "+f.path)
	case err != nil:
		return install.Finding{Check: check, State: install.Fail, Detail: fmt.Sprintf("the gateway %q cannot start: there is no program %s", gateway.name, gateway.command()), Remedy: again}
	case dataDir != e.DataDir:
		return install.Warning(check, fmt.Sprintf("the gateway %q uses %s, so not the settings and audit log in %s", gateway.name, dataDir, e.DataDir), again)
	case !isThisProgram(program):
		return install.Warning(check, fmt.Sprintf("the gateway %q is another copy of nsx, %s", gateway.name, program), again+" with the copy that you want")
	}
	return install.Fine(check, "%s starts this nsx as the gateway %q", f.path, gateway.name)
}

// dataDirOf returns the data folder that an entry leads to, as far as the entry tells.
func (e Examiner) dataDirOf(client clients.Client, gateway server) string {
	if dir := rawjson.Members(gateway.entry.Get(envKey)).Text("NSX_DATA_DIR"); dir != "" {
		return filepath.Clean(dir)
	}
	for _, variable := range []string{"NSX_DATA_DIR", "XDG_DATA_HOME"} {
		if os.Getenv(variable) != "" && client.Settings.Variables == clients.Listed && !strings.Contains(string(gateway.entry.Get(listedKey)), variable) {
			return "the default data folder"
		}
	}
	return e.DataDir
}

func hasPlugin(client clients.Client, path string) bool {
	if path == "" {
		return false
	}
	f, err := readFile(client, path)
	if err != nil {
		return false // the client cannot read it either
	}
	plugins, _ := f.settings[client.Settings.PluginSection].(map[string]any)
	for id, setting := range plugins {
		if table, ok := setting.(map[string]any); ok {
			setting = table["enabled"]
		}
		if enabled, _ := setting.(bool); enabled && strings.HasPrefix(id, "nsx@") {
			return true
		}
	}
	return false
}
