package ops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/analysis"
	"nsx/internal/results"
	"nsx/internal/table"
)

// commandLine returns the command that makes a request. A member's JSON name is its flag.
func commandLine(name string, request any, word func(string) string) string {
	words := []string{"nsx results", name}
	gjson.ParseBytes(requestJSON(request)).ForEach(func(member, values gjson.Result) bool {
		isArgument := slices.Contains([]string{"id", "ids", "before", "after", "left", "right", "sql"}, member.Str)
		for _, value := range values.Array() {
			if !isArgument {
				words = append(words, "--"+strings.ReplaceAll(member.Str, "_", "-"))
			}
			if !value.IsBool() {
				words = append(words, word(value.String()))
			}
		}
		return true
	})
	return strings.Join(words, " ")
}

func requestJSON(request any) jsontext.Value {
	data, _ := json.Marshal(request, jsontext.AllowInvalidUTF8(true)) // requests hold only text, numbers and flags
	return data
}

// cite names a request in a note: as a command, or as the gateway's tool takes it.
func cite(name string, request any, noShell bool) string {
	if noShell {
		return fmt.Sprintf("nsx_results %s with %s", name, requestJSON(request))
	}
	return "`" + commandLine(name, request, results.ShellWord) + "`"
}

// wholeWord quotes for a shell and cuts nothing, so that a saved command can be run again.
func wholeWord(text string) string {
	if word := results.ShellWord(text); word == text {
		return word
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// remedy is what a request needs for its refused figures to come out.
type remedy struct {
	by, where []string
	once      bool
}

func remedyFor(refused ...analysis.Refused) (r remedy) {
	for _, refusal := range refused {
		if !refusal.IsLocal() {
			continue
		}
		r.by, r.once = with(r.by, refusal.GroupBy...), r.once || len(refusal.OncePer) > 0
		for _, keep := range refusal.Keep {
			r.where = with(r.where, keep.Column+"="+keep.Value)
		}
	}
	return r
}

// with returns the list and those of more that it lacks.
func with(list []string, more ...string) []string {
	list = slices.Clip(list)
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

func (r AggRequest) remedied(fix remedy) AggRequest {
	r.By, r.Where, r.Once = with(r.By, fix.by...), with(r.Where, fix.where...), r.Once || fix.once
	r.Columns, r.Save = nil, false
	return r
}

// explain words refusals, those with one reason together. wayOut cites the request that gives the right figures.
func explain(refused []analysis.Refused, wayOut func(alike []analysis.Refused) string) []string {
	var notes []string
	for refused = slices.Clone(refused); len(refused) > 0; {
		first := refused[0]
		var alike []analysis.Refused
		var columns []string
		refused = slices.DeleteFunc(refused, func(other analysis.Refused) bool {
			same := other.Input == first.Input && other.Average == first.Average && other.Reason == first.Reason
			if same {
				alike, columns = append(alike, other), with(columns, other.Column)
			}
			return same
		})
		figure := "total"
		if first.Average {
			figure = "average"
		}
		note := fmt.Sprintf("The %s of %s is n/a: %s.", figure, table.List(columns, 6), first.Reason)
		if first.IsLocal() {
			note += " " + wayOut(alike)
		} else if first.Requery != "" {
			note += " To get one, " + first.Requery + "."
		}
		notes = append(notes, note)
	}
	return notes
}

// advise words refusals with an aggregate of the refused rows, which base selects for each input.
func (o Ops) advise(refused []analysis.Refused, base func(input int) AggRequest) []string {
	return explain(refused, func(alike []analysis.Refused) string { return o.useAgg(base(alike[0].Input), alike...) })
}

func (o Ops) useAgg(request AggRequest, refused ...analysis.Refused) string {
	for _, refusal := range refused {
		request.Sum = with(request.Sum, refusal.Column)
	}
	return "Use " + cite("agg", request.remedied(remedyFor(refused...)), o.NoShell) + "."
}
