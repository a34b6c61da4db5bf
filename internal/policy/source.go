package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// Source is a policy as it was written.
type Source struct {
	Name string
	File string
	// Rego stands on the same lines as in the file, so that errors point there.
	Rego string
	// Direction is set if the file declares one.
	Direction Direction

	// tests are a bundled policy's cases.
	tests string
}

// Checksum identifies the Rego.
func (s Source) Checksum() string { return checksumOf(s.Rego) }

// Read returns the policy in a .rego file or a policy.md, or all those in a folder and below.
func Read(path string) ([]Source, error) {
	files, err := policyFiles(path)
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, file := range files {
		source, err := readSource(file)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func policyFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%w; name a .rego file, a policy.md or a folder of them", err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	// The separator makes the walk enter a folder that is itself a link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.ToLower(entry.Name())
		isRego := strings.HasSuffix(name, ".rego") && !strings.HasSuffix(name, "_test.rego") && !strings.HasPrefix(name, ".")
		if name == "policy.md" || isRego {
			files = append(files, file)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no policy.md and no .rego file", path)
	}
	return files, err
}

// readText reads a file as an editor on any platform saves it.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileBytes+1))
	if err == nil && len(data) > maxFileBytes {
		err = fmt.Errorf("%s is larger than the 1 MB that nsx reads; split it", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err
}

func readSource(file string) (Source, error) {
	text, err := readText(file)
	if err != nil {
		return Source{}, err
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return Source{}, err
	}
	source := Source{Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), File: absolute, Rego: text}
	if strings.EqualFold(source.Name, "policy") {
		source.Name = filepath.Base(filepath.Dir(absolute))
	}
	if strings.EqualFold(filepath.Ext(file), ".md") {
		if source.Rego, source.Direction, err = parseMarkdown(text); err != nil {
			return Source{}, fmt.Errorf("%s: %w", file, err)
		}
	}
	return source, nil
}

// parseMarkdown looks for the Rego only after the front matter, whose description holds examples.
func parseMarkdown(text string) (rego string, direction Direction, err error) {
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	body := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if body >= 0 && isRule(lines[body]) {
		length := slices.IndexFunc(lines[body+1:], isRule)
		if length < 0 {
			return "", "", errors.New("the front matter has no closing --- line")
		}
		body += length + 2
		var front struct{ Direction string }
		if err := yaml.Unmarshal([]byte(strings.Join(lines[:body-1], "\n")), &front); err != nil {
			return "", "", fmt.Errorf("the front matter cannot be read: %w", err)
		}
		if direction, err = ParseDirection(front.Direction); err != nil {
			return "", "", err
		}
	}
	rego, err = regoBlock(lines, max(body, 0))
	return rego, direction, err
}

func regoBlock(lines []string, from int) (string, error) {
	var blocks []string
	for i := from; i < len(lines); i++ {
		opening := strings.TrimSpace(lines[i])
		language := strings.TrimLeft(opening, "`~")
		fence := opening[:len(opening)-len(language)]
		if len(fence) < len("```") {
			continue
		}
		length := slices.IndexFunc(lines[i+1:], func(line string) bool {
			rest, closes := strings.CutPrefix(strings.TrimSpace(line), fence)
			return closes && strings.Trim(rest, "`~") == ""
		})
		if length < 0 {
			return "", fmt.Errorf("line %d: this code block is never closed", i+1)
		}
		if language, _, _ = strings.Cut(strings.TrimSpace(language), " "); strings.EqualFold(language, "rego") {
			blocks = append(blocks, strings.Repeat("\n", i+1)+strings.Join(lines[i+1:i+1+length], "\n")+"\n")
		}
		i += length + 1
	}
	if len(blocks) != 1 {
		return "", fmt.Errorf("it needs exactly one ```rego block after the front matter, and has %d", len(blocks))
	}
	return blocks[0], nil
}

// Admit compiles a policy and returns it as an entry, with what its author
// should know. The template holds what the user chose.
func (s Source) Admit(template Entry) (Entry, []string, error) {
	compiled, err := compile(s)
	if err != nil {
		return Entry{}, nil, err
	}
	if err := compiled.checkOutputs(); err != nil {
		return Entry{}, nil, err
	}
	entry := template
	entry.Name, entry.File, entry.Checksum = cmp.Or(template.Name, s.Name), s.File, s.Checksum()
	entry.Direction = cmp.Or(template.Direction, s.Direction, compiled.namedDirection())
	switch {
	case entry.Direction == "":
		return Entry{}, nil, badChoice("%s does not say whether it is for calls or results; add --direction ingress or --direction egress", s.File)
	case s.Direction != "" && s.Direction != entry.Direction:
		return Entry{}, nil, badChoice("%s declares the direction %s; leave --direction out", s.File, s.Direction)
	}
	return entry, compiled.gaps(), nil
}

// ChoiceError is a mistake in what the user chose for a policy, not in the policy.
type ChoiceError struct{ error }

func badChoice(format string, args ...any) error { return ChoiceError{fmt.Errorf(format, args...)} }
