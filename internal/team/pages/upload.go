package pages

import (
	_ "embed" // for the pages
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/op/userfile"
	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
	"nsx/internal/team/web"
)

// MaxUploadBytes is the largest file that the upload page takes.
const MaxUploadBytes = 16 << 20

var (
	//go:embed upload.html
	uploadSource string
	//go:embed uploaded.html
	uploadedSource string

	uploadPage   = web.Template{Source: uploadSource}
	uploadedPage = web.Template{Source: uploadedSource}
)

// importFlag is a field of the form. It is labelled as the import's messages name it.
type importFlag struct {
	Name, Flag, Help, Given string
	Choices                 []string
}

// importFlags returns the fields with what the form had in them, and that as the import's flags.
func importFlags(r *http.Request) (fields []importFlag, flags rawjson.Object) {
	for _, param := range op.ParamsOf(new(userfile.ImportFlags)) {
		field := importFlag{Name: param.Name, Flag: op.FlagName(param.Name), Help: param.Help, Choices: param.Enum, Given: strings.TrimSpace(r.PostFormValue(param.Name))}
		var given any = field.Given
		switch param.Value.(type) {
		case *bool:
			field.Choices, given = []string{"yes"}, true
		case *int:
			if number, err := strconv.Atoi(field.Given); err == nil { // the import refuses anything else
				given = number
			}
		}
		if field.Given != "" {
			flags = flags.With(param.Name, rawjson.Encode(given))
		}
		fields = append(fields, field)
	}
	return fields, flags
}

func (p *pages) showUpload(v visit) error {
	p.renderUpload(v, http.StatusOK, "")
	return nil
}

func (p *pages) renderUpload(v visit, status int, problem string) {
	view := struct {
		Problem string
		Limit   int64
		// Needed are the flags that the problem names, or that were set. The others are folded away.
		Needed, Others []importFlag
	}{Problem: problem, Limit: MaxUploadBytes}
	fields, _ := importFlags(v.r)
	for _, field := range fields {
		if field.Given != "" || strings.Contains(problem, "--"+field.Flag) {
			view.Needed = append(view.Needed, field)
		} else {
			view.Others = append(view.Others, field)
		}
	}
	p.show(v, web.Page{Status: status, Title: "Upload a statement", Content: &uploadPage, Data: view})
}

func (p *pages) takeUpload(v visit) error {
	file, header, missing := v.r.FormFile("file")
	if missing != nil {
		p.renderUpload(v, http.StatusBadRequest, "Choose a file.")
		return nil
	}
	defer file.Close()
	done, ok := p.takeTurn(v, p.imports)
	if !ok {
		return nil
	}
	defer done()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}

	const longestName = 120
	name := table.Line(header.Filename, longestName)
	_, flags := importFlags(v.r)
	env := op.Env{Call: p.callOf(v.person), Guard: p.Guard, Inputs: &op.Inputs{Files: map[string][]byte{name: content}, IsClosed: true}}
	answer, err := p.Operations.Ask(v.ctx, env, advice.Suggest("results import").With("file", name).With("flags", flags.JSON()))
	if store.IsDown(err) {
		return err
	}
	if err != nil {
		p.renderUpload(v, http.StatusUnprocessableEntity, err.Error())
		return nil
	}
	return p.showUploaded(v, env, name, answer)
}

func (p *pages) showUploaded(v visit, env op.Env, name string, answer op.Answer) error {
	const shownRows, shownColumns, cellWidth = 5, 8, 80
	var said strings.Builder
	if err := answer.Show(op.Display{Out: &said, JSON: true}); err != nil {
		return err
	}
	var imported struct {
		ID    string   `json:"id"`
		Notes []string `json:"notes"`
	}
	if err := json.Unmarshal([]byte(said.String()), &imported, rawjson.Tolerant()); err != nil {
		return err
	}
	_, t, err := env.Results().Load(v.ctx, imported.ID)
	if err != nil {
		return err
	}
	first := lineTable{Rows: make([][]cell, min(t.Len(), shownRows))}
	for _, column := range t.Columns[:min(len(t.Columns), shownColumns)] {
		heading := cell{Text: table.Line(column.Name, cellWidth), IsAmount: column.Kind == table.Number}
		first.Header = append(first.Header, heading)
		for row := range first.Rows {
			first.Rows[row] = append(first.Rows[row], cell{Text: table.Line(column.Text(row), cellWidth), Column: heading.Text, IsAmount: heading.IsAmount})
		}
	}
	view := struct {
		lineTable
		ID, Name           string
		Notes              []string
		Count, MoreColumns int
	}{first, imported.ID, name, imported.Notes, t.Len(), len(t.Columns) - len(first.Header)}
	p.show(v, web.Page{Title: "Your file is saved", Content: &uploadedPage, Data: view})
	return nil
}
