// Package clients writes the entry that has an MCP client start the gateway.
package clients

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Client is a program that can start an MCP server on stdio.
type Client struct {
	Name string
	// File says where the entry belongs.
	File string

	section   string
	transport string
}

func all() []Client {
	return []Client{
		{"claude-desktop", "claude_desktop_config.json (Settings, Developer, Edit Config)", "mcpServers", ""},
		{"claude-code", ".mcp.json in the project's folder", "mcpServers", "stdio"},
		{"cursor", "~/.cursor/mcp.json, or .cursor/mcp.json in the project's folder", "mcpServers", ""},
		{"vscode", ".vscode/mcp.json in the project's folder", "servers", "stdio"},
	}
}

// Names lists the clients that [Find] knows.
func Names() []string {
	var names []string
	for _, client := range all() {
		names = append(names, client.Name)
	}
	return names
}

// Find takes a client's name as people write it: "VS Code" and "vs-code" are both vscode.
func Find(name string) (Client, error) {
	bare := strings.NewReplacer(" ", "", "-", "", "_", "")
	for _, client := range all() {
		if strings.EqualFold(bare.Replace(name), bare.Replace(client.Name)) {
			return client, nil
		}
	}
	return Client{}, fmt.Errorf("there is no client %q; choose one of %s", name, strings.Join(Names(), ", "))
}

// Launch is how to start the gateway.
type Launch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// Entry returns the client's settings for one server.
func (c Client) Entry(server string, launch Launch) ([]byte, error) {
	type entry struct {
		Type string `json:"type,omitzero"`
		Launch
	}
	return json.Marshal(map[string]map[string]entry{c.section: {server: {c.transport, launch}}}, jsontext.WithIndent("  "))
}
