package ops

import (
	"context"

	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
	"nsx/internal/workbook"
)

func exportFormatted(ctx context.Context, env *op.Env, request exportRequest) (op.Answer, error) {
	file := op.File{Destination: request.Destination, Noun: "row"}
	var sheets []workbook.Sheet
	var ids []string
	var shown []results.Result
	var said sharedWarnings
	suffix := ""
	for i, id := range request.IDs {
		result, t, err := load(ctx, env, id)
		if err != nil {
			return nil, err
		}
		s := workbook.Sheet{Result: result, Table: t}
		if len(request.Titles) > 0 {
			s.Name = request.Titles[i]
		}
		if t.Completeness == table.Partial && !result.Caption.IsTop {
			suffix = "-partial"
		}
		if result.Stale != "" {
			suffix = "-stale"
		}
		for _, warning := range t.Worded(env.Wording).Warnings() {
			if !result.Caption.IsTop || warning != t.Status() {
				said.add(result.ID, warning)
			}
		}
		sheets, ids = append(sheets, s), append(ids, result.ID)
		shown = append(shown, result)
		file.Count += t.Len()
	}
	data, err := workbook.XLSX(workbook.Of(sheets, sourcesOf(ctx, env, ids), env.Now()))
	if err != nil {
		return nil, err
	}
	file.Name, file.Data, file.Notes = ids[0]+suffix+"."+xlsx, data, said.notes()
	return env.Audited(ctx, file, shown...), nil
}
