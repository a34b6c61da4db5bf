package main

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"nsx/internal/install"
	"nsx/plugin"
)

//go:embed manifest.json
var manifest string

// writeBundle lays out the gateway for Claude Desktop, ready for `mcpb pack`.
func writeBundle(dir string, platform install.Platform, binary string) error {
	system, program := platform.OS, "nsx"
	if system == "windows" {
		system, program = "win32", "nsx.exe"
	}
	content, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	filled := strings.NewReplacer("@version@", plugin.Version(), "@system@", system, "@program@", program).Replace(manifest)
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "server"), 0o755),
		os.WriteFile(filepath.Join(dir, "server", program), content, 0o755),
		os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(filled), 0o644),
	)
}
