package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// writeNotices writes the licence of every module that is linked into nsx on
// any system. A text that several share is written once.
func writeNotices(out io.Writer) error {
	modules, err := linkedModules()
	if err != nil {
		return err
	}
	var texts []string
	holders := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		found, err := licencesIn(modules[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, text := range found {
			if holders[text] == nil {
				texts = append(texts, text)
			}
			holders[text] = append(holders[text], name)
		}
	}
	fmt.Fprintln(out, "nsx is built with Go, under the same licence as golang.org/x/text below, and with these modules.")
	fmt.Fprintln(out, "`go run ./tools/release notices` writes this file.")
	for _, text := range texts {
		fmt.Fprintf(out, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 80), strings.Join(slices.Compact(holders[text]), "\n"), text)
	}
	return nil
}

// linkedModules maps each module's path to its folder.
func linkedModules() (map[string]string, error) {
	modules := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/nsx")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(output)) {
			if name, dir, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				modules[name] = dir
			}
		}
	}
	return modules, nil
}

func licencesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, entry := range entries {
		name := strings.ToUpper(entry.Name())
		isNotice := func(word string) bool { return strings.Contains(name, word) }
		if entry.IsDir() || strings.HasSuffix(name, ".GO") || !slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, isNotice) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		texts = append(texts, strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")))
	}
	if texts == nil {
		return nil, fmt.Errorf("no licence in %s", dir)
	}
	return texts, nil
}
