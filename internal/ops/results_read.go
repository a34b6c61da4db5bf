package ops

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results head", Args: "ID", Summary: "Show a result's first rows, or the next ones",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(head),
	}, op.Operation{
		Name: "results raw", Args: "ID", Summary: "Print a result's payload as it came",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(raw),
	}, op.Operation{
		Name: "results path", Args: "ID", Summary: "Print the file that holds a result's payload",
		ReadOnly: true, NoTool: takesPath, Complete: completeIDs, Func: op.Do(path),
	})
}

type headRequest struct {
	Source
	Columns []string `json:"columns,omitzero" help:"the {columns} to keep, in order"`
	Limit   int      `json:"limit,omitzero" short:"n" help:"how many rows; 10 if left out"`
	Offset  int      `json:"offset,omitzero" help:"how many rows to skip"`
}

func head(ctx context.Context, env *op.Env, request headRequest) (op.Answer, error) {
	const usualRows = 10
	result, t, err := load(ctx, env, request.ID)
	if err != nil {
		return nil, err
	}
	t, err = analysis.Select(t, request.Columns)
	if err != nil {
		return nil, err
	}
	request.ID = result.ID
	rest := t.All()[min(request.Offset, t.Len()):]
	rows := t.Take(rest[:min(len(rest), cmp.Or(request.Limit, usualRows))])
	return op.Shown(func(d op.Display) error {
		if !d.JSON {
			rows = rows.Head(rows.Fitting(d.Bounds()))
		}
		rows.Notes = request.position(d.Wording, rows.Len(), t.Len())
		return op.Table{Table: rows}.Show(d)
	}), nil
}

// position says which rows of a result are shown, and how to get the next.
func (r headRequest) position(wording advice.Wording, shown, total int) []string {
	rows := table.Count(total, "row")
	note := fmt.Sprintf("Rows %s to %s of %s.", humanize.Comma(int64(r.Offset+1)), humanize.Comma(int64(r.Offset+shown)), rows)
	r.Offset += shown
	switch {
	case shown == total:
		return nil
	case shown == 0:
		return []string{fmt.Sprintf("The offset is past the end of %s.", rows)}
	case r.Offset < total:
		note += " Next: " + wording.Of(advice.For("results head", r)) + "."
	}
	return []string{note}
}

type rawRequest struct {
	Source
	Limit  int `json:"limit,omitzero" help:"how many characters"`
	Offset int `json:"offset,omitzero" help:"how many characters to skip"`
}

func raw(ctx context.Context, env *op.Env, request rawRequest) (op.Answer, error) {
	result, whole, err := env.Results().Raw(ctx, request.ID)
	if err != nil {
		return nil, withNextStep(env, request.ID, err)
	}
	return op.Shown(func(d op.Display) error {
		text, notes := whole[byteOffset(whole, request.Offset):], result.Warnings
		request.Limit = cmp.Or(request.Limit, d.Cut.Chars)
		if request.Limit > 0 {
			text = text[:byteOffset(text, request.Limit)]
		}
		if len(text) < len(whole) {
			shown, total := utf8.RuneCountInString(text), utf8.RuneCountInString(whole)
			note := fmt.Sprintf("This is %s of %s.", humanize.Comma(int64(shown)), table.Count(total, "character"))
			request.Offset += shown
			if request.Offset < total {
				note += " Next: " + d.Wording.Of(advice.For("results raw", request)) + "."
			}
			notes = append(notes, note)
		}
		if !d.JSON {
			return d.Data(text, notes)
		}
		return d.WriteJSON(struct {
			ID    string   `json:"id"`
			Text  string   `json:"text"`
			Notes []string `json:"notes"`
		}{ID: result.ID, Text: text, Notes: notes})
	}), nil
}

// byteOffset returns where the text is after so many characters.
func byteOffset(text string, characters int) int {
	for at := range text {
		if characters == 0 {
			return at
		}
		characters--
	}
	return len(text)
}

func path(ctx context.Context, env *op.Env, request Source) (op.Answer, error) {
	result, err := env.Results().WithFile(ctx, request.ID)
	if err != nil {
		return nil, withNextStep(env, request.ID, err)
	}
	location := struct {
		ID    string   `json:"id"`
		Path  string   `json:"path"`
		Notes []string `json:"notes"`
	}{ID: result.ID, Path: result.File, Notes: result.Warnings}
	return op.Report(location, func(d op.Display) error { return d.Data(result.File+"\n", result.Warnings) }), nil
}
