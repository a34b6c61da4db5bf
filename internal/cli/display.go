package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/sheet"
	"nsx/internal/store"
	"nsx/internal/table"
)

// display shows an answer as JSON under --json, whole for a person, and bounded for an agent.
func (e *env) display(cmd *cobra.Command) op.Display {
	d := op.Display{
		Out: cmd.OutOrStdout(), Aside: cmd.ErrOrStderr(), JSON: e.json, Terminal: isTerminal(cmd.OutOrStdout()), Wording: AsCommand,
		Cut: op.Cut{Rows: "add --json", SavableRows: "add --json for every row, or --save for an id to read, query or export", WholeText: "--json has it whole"},
	}
	d.Exact = exact(d.Out)
	if os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		d.Paint = paint
	}
	d.Data = func(text string, notes []string) error { return printData(d, text, notes) }
	d.Save = func(file op.File) error { return e.saveFile(d, file) }
	return d
}

// paint is [op.Display.Paint]. Only the codes go round the escaper.
func paint(out io.Writer, colour op.Colour, text string) {
	if !isTerminal(out) {
		fmt.Fprint(out, text)
		return
	}
	fmt.Fprintf(unescaped(out), "\x1b[1;%dm", colour)
	fmt.Fprint(out, text)
	fmt.Fprint(unescaped(out), "\x1b[0m")
}

// printData prints text for another program to read, and so its notes go to stderr.
func printData(d op.Display, text string, notes []string) error {
	if d.Terminal {
		var safe strings.Builder
		for line := range strings.Lines(text) {
			safe.WriteString(table.Line(strings.TrimRight(line, "\r\n"), 0) + "\n")
		}
		text = safe.String()
	}
	_, err := io.WriteString(d.Exact, text)
	for _, note := range notes {
		fmt.Fprintln(d.Aside, guard.Say(table.Line(note, 0)))
	}
	return err
}

// saveFile replaces no file unless forced: that may be a workbook with a day's work in it.
func (e *env) saveFile(d op.Display, file op.File) error {
	if file.Out != "-" {
		file.Out = cmp.Or(file.Out, unusedName(file.Name))
		if filepath.Ext(file.Name) == ".csv" {
			file.Data = sheet.ForExcel(file.Data)
		}
	}
	all := append([]op.File{file}, file.Beside...)
	for _, each := range all {
		if err := e.checkPlace(each.Destination); err != nil {
			return err
		}
	}
	file.Notes = nil
	for _, each := range all {
		if err := writeOut(d, &each); err != nil {
			return err
		}
		file.Notes = append(file.Notes, each.Notes...)
	}
	if file.Out == "-" {
		if len(file.Notes) > 0 {
			fmt.Fprintln(d.Aside, guard.Say(file.Notes...))
		}
		return nil
	}
	path := absolutePath(file.Out)
	wrote := fmt.Sprintf("Wrote %s to %s", table.Count(file.Count, file.Noun), path)
	written := map[string]any{"file": path, file.Noun + "_count": file.Count, "notes": file.Notes}
	maps.Copy(written, file.Members)
	return op.Text(written, "%s\n", guard.Say(append([]string{wrote}, file.Notes...)...)).Show(d)
}

func (e *env) checkPlace(place op.Destination) error {
	if place.Out == "-" {
		return nil
	}
	if err := e.store.CheckUserFile(place.Out); err != nil {
		return err
	}
	if _, err := os.Lstat(place.Out); !place.Force && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s exists; pick another name, or replace it with --force", place.Out)
	}
	return nil
}

// zipOpening is how a workbook or a bundle begins.
const zipOpening = "PK\x03\x04"

func writeOut(d op.Display, file *op.File) error {
	if file.Out == "-" {
		if d.Terminal && bytes.HasPrefix(file.Data, []byte(zipOpening)) {
			return errors.New("this file is not text, so a terminal cannot show it; name a file with --out, or redirect the output")
		}
		_, err := d.Exact.Write(file.Data)
		return errors.Join(err, file.Written("stdout"))
	}
	if err := store.WriteFile(file.Out, file.Data); err != nil {
		return fmt.Errorf("cannot write %s: %w; close it if it is open, or pick another place with --out", file.Out, err)
	}
	if err := file.Written(absolutePath(file.Out)); err != nil {
		return fmt.Errorf("%s was written, but %w", file.Out, err)
	}
	return nil
}

// unusedName numbers a file name until no file in this folder has it.
func unusedName(name string) string {
	extension := filepath.Ext(name)
	for n, candidate := 2, name; ; n++ {
		if _, err := os.Lstat(candidate); err != nil {
			return candidate
		}
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}
