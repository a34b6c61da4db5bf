// Package plugin embeds the files of the Claude Code plugin.
package plugin

import (
	"embed"

	"github.com/tidwall/gjson"
)

// Files are the plugin's tree, without the binaries.
//
//go:embed README.md .claude-plugin/*.json [a-z]*/*
var Files embed.FS

// Manifest is the path of the plugin's manifest in its tree.
const Manifest = ".claude-plugin/plugin.json"

// Version returns the version of nsx. The manifest is its only home, because
// the host updates a plugin only when the version there changes.
func Version() string {
	manifest, _ := Files.ReadFile(Manifest) // embedded, so it is there
	return gjson.GetBytes(manifest, "version").Str
}
