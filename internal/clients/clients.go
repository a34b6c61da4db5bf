// Package clients is the one table of the MCP clients that nsx knows: where
// each keeps its settings, and what it shows a model.
package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The names that code tells clients apart by.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Copilot    = "copilot"
)

// Client is a program that can start an MCP server on stdio. The zero value is one that nsx does not know.
type Client struct {
	// Name is what commands take, and Title what messages say.
	Name, Title string
	Settings    Settings
	Shows       Shows

	aliases []string
	// mcpName is its clientInfo.name.
	mcpName string
	// shellVariable is set in the shell that its agent runs commands in.
	shellVariable string
}

// Settings say where and how a client is told of a server.
type Settings struct {
	// folder returns the folder of the files below.
	folder func() (string, error)
	file   string
	// skills is empty if no folder for them is known. plugins is the file that lists Claude Code plugins, if it loads them.
	skills, plugins string

	// Where describes the file to a person.
	Where string
	// Section holds the servers by name, and PluginSection the plugins.
	Section, PluginSection string
	TOML                   bool
	// Type is the entry's word for a server on stdio, if it takes one.
	Type string
	// ListsTools is set if an entry must say which tools it offers.
	ListsTools bool
	// TimeoutKey names a call's time limit, in seconds for TOML and else in
	// milliseconds. It is set where the default would cut off a person who is approving.
	TimeoutKey string
	Variables  Variables
}

// Variables says how the user's environment reaches a server.
type Variables int

// The ways of passing variables on.
const (
	Inherited Variables = iota
	// Listed passes on only those named in the entry's env_vars.
	Listed
	// SecretsReferenced withholds what looks like a secret, unless the entry's env refers to it.
	SecretsReferenced
)

// Shows is what a client lets its model see of a server's answers.
type Shows struct {
	// EachBlock is set if it is known to show every text block.
	EachBlock bool
	// FirstBlock is set if its model often reads the first block alone.
	FirstBlock bool
	// RunTogether is set if it puts nothing between blocks.
	RunTogether bool
	// TextBesideStructure is set if it shows both the text and structuredContent.
	TextBesideStructure bool
	Instructions        Instructions
}

// Instructions is how much of a server's instructions reaches the model.
type Instructions int

// The amounts. A client that nsx does not know is sent them whole.
const (
	Whole Instructions = iota
	FirstLine
	None
)

// All returns the clients.
func All() []Client {
	return []Client{
		{
			Name: "claude-desktop", Title: "Claude Desktop",
			Settings: Settings{
				folder: under(os.UserConfigDir, "Claude"), file: "claude_desktop_config.json", Section: "mcpServers",
				Where: "claude_desktop_config.json (Settings, Developer, Edit Config)",
			},
		},
		{
			Name: ClaudeCode, Title: "Claude Code", mcpName: "claude-code",
			Settings: Settings{folder: os.Getwd, file: ".mcp.json", Section: "mcpServers", Type: "stdio", Where: ".mcp.json in the project's folder"},
			Shows:    Shows{EachBlock: true},
		},
		{
			Name: "cursor", Title: "Cursor",
			Settings: Settings{
				folder: under(os.UserHomeDir, ".cursor"), file: "mcp.json", Section: "mcpServers",
				Where: "~/.cursor/mcp.json, or .cursor/mcp.json in the project's folder",
			},
		},
		{
			Name: "vscode", Title: "VS Code",
			Settings: Settings{
				folder: under(os.Getwd, ".vscode"), file: "mcp.json", Section: "servers", Type: "stdio",
				Where: ".vscode/mcp.json in the project's folder",
			},
		},
		{
			Name: Codex, Title: "Codex", aliases: []string{"codex-cli"}, mcpName: "codex-mcp-client", shellVariable: "CODEX_THREAD_ID",
			Settings: Settings{
				folder: movable("CODEX_HOME", under(os.UserHomeDir, ".codex")), file: "config.toml", skills: "skills", plugins: "config.toml",
				Where: "~/.codex/config.toml", Section: "mcp_servers", PluginSection: "plugins", TOML: true,
				TimeoutKey: "tool_timeout_sec", Variables: Listed,
			},
			Shows: Shows{FirstBlock: true, Instructions: FirstLine},
		},
		{
			Name: "gemini", Title: "Gemini CLI", aliases: []string{"gemini-cli"}, mcpName: "gemini-cli-mcp-client", shellVariable: "GEMINI_CLI",
			Settings: Settings{
				folder: under(movable("GEMINI_CLI_HOME", os.UserHomeDir), ".gemini"), file: "settings.json", skills: "skills",
				Where: "~/.gemini/settings.json", Section: "mcpServers", Variables: SecretsReferenced,
			},
			Shows: Shows{EachBlock: true},
		},
		{
			Name: Copilot, Title: "Copilot CLI", aliases: []string{"copilot-cli", "github-copilot"}, mcpName: "copilot-cli", shellVariable: "COPILOT_CLI",
			Settings: Settings{
				folder: movable("COPILOT_HOME", under(os.UserHomeDir, ".copilot")), file: "mcp-config.json", skills: "skills", plugins: "settings.json",
				Where: "~/.copilot/mcp-config.json", Section: "mcpServers", PluginSection: "enabledPlugins",
				Type: "local", ListsTools: true, TimeoutKey: "timeout",
			},
			Shows: Shows{EachBlock: true, RunTogether: true, TextBesideStructure: true, Instructions: None},
		},
	}
}

func under(parent func() (string, error), name string) func() (string, error) {
	return func() (string, error) {
		dir, err := parent()
		return filepath.Join(dir, name), err
	}
}

// movable is a folder that a variable can put elsewhere.
func movable(variable string, usual func() (string, error)) func() (string, error) {
	return func() (string, error) {
		if dir := os.Getenv(variable); dir != "" {
			return filepath.Abs(dir)
		}
		return usual()
	}
}

// Paths are a client's files on this machine. Those that it does not have are empty.
type Paths struct{ File, Skills, Plugins string }

// Paths returns where the client looks for this user.
func (c Client) Paths() (Paths, error) {
	dir, err := c.Settings.folder()
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find the settings of %s: %w", c.Title, err)
	}
	in := func(name string) string {
		if name == "" {
			return ""
		}
		return filepath.Join(dir, name)
	}
	return Paths{File: in(c.Settings.file), Skills: in(c.Settings.skills), Plugins: in(c.Settings.plugins)}, nil
}

// InstallCommand is what sets the gateway up in the client, quoted for a message.
func (c Client) InstallCommand() string { return "`nsx install --client " + c.Name + "`" }

// PluginWarning is what an agent is told that meets the Claude Code plugin in this client.
func (c Client) PluginWarning() string {
	return fmt.Sprintf("The nsx plugin guards nothing in %s: no query is checked, no write is blocked and nothing is audited. "+
		"Only a server that has nsx_* tools is guarded, by nsx's gateway. If you have none, tell the user so, and that %s in a terminal sets it up.",
		c.Title, c.InstallCommand())
}

// Names lists the clients that [Find] knows.
func Names() []string {
	var names []string
	for _, client := range All() {
		names = append(names, client.Name)
	}
	return names
}

// Find takes a client's name as people write it: "VS Code" and "vs-code" are both vscode.
func Find(name string) (Client, error) {
	bare := strings.NewReplacer(" ", "", "-", "", "_", "")
	isName := func(known string) bool { return strings.EqualFold(bare.Replace(name), bare.Replace(known)) }
	client, ok := first(func(c Client) bool { return isName(c.Name) || slices.ContainsFunc(c.aliases, isName) })
	if !ok {
		return client, fmt.Errorf("there is no client %q; choose one of %s", name, strings.Join(Names(), ", "))
	}
	return client, nil
}

// Introduced returns the client that gives this clientInfo.name.
func Introduced(name string) Client {
	client, _ := first(func(c Client) bool { return name != "" && c.mcpName == name })
	return client
}

// OfShell returns the client other than Claude Code whose agent is running this command.
// If one agent has started another, either may be, and sure is false.
func OfShell() (client Client, sure bool) {
	client, found := first(func(c Client) bool { return c.shellVariable != "" && os.Getenv(c.shellVariable) != "" })
	return client, found && os.Getenv("CLAUDE_CODE_SESSION_ID") == ""
}

func first(matches func(Client) bool) (Client, bool) {
	all := All()
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return all[at], true
	}
	return Client{}, false
}
