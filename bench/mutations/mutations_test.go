package mutations

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"nsx/internal/cli"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/demo/query"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/rules"
	"nsx/internal/store"
	"nsx/internal/table"
)

var full = flag.Bool("full", false, "run every mutant, and not a sample")

const (
	sampleStep  = 23
	targetShare = 0.9
	// patience ends a mutant that has become a cross join. It is not counted.
	patience = 3 * time.Second
)

// sample is one company, with nsx's cache of it.
type sample struct {
	engine  *query.Engine
	request *guard.Request
}

func open(t *testing.T, name string) (sample, *company.Company) {
	server := connector.New(connector.Options{Company: name})
	data := store.New(t.TempDir())
	engine, err := query.Open(server.Company(), server.Company().HiddenTables)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		engine.Close()
		server.Close()
		data.Close()
	})
	g := cli.Apps().Guard(data)
	request, err := g.NewRequest(guard.Call{Connector: "netsuite"})
	if err != nil {
		t.Fatal(err)
	}
	// A call that the role may not make gives way to another, so the plan takes several rounds.
	for range 3 {
		plan, err := catalog.For(request).Status(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, list := range plan {
			call := guard.Call{Connector: "netsuite", Tool: list.Call.Tool, Input: list.Call.Input}
			if list.Due() && g.Before(t.Context(), call).Verdict == guard.Pass {
				payload, err := server.Call(t.Context(), call.Tool, call.Input)
				g.After(t.Context(), call, guard.Result{Blocks: []string{payload}, Failed: err != nil})
			}
		}
	}
	return sample{engine, request}, server.Company()
}

// figures returns the last column to the cent, in order and without zeros, or false if the query fails.
func (s sample) figures(ctx context.Context, sql string) (string, bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result, err := s.engine.Run(ctx, sql)
	if err != nil {
		return "", false
	}
	var figures []string
	for _, row := range result.Rows {
		whole, _ := row[len(row)-1].(int64)
		fraction, _ := row[len(row)-1].(float64)
		if figure := fmt.Sprintf("%.2f", float64(whole)+fraction); strings.Trim(figure, "-0.") != "" {
			figures = append(figures, figure)
		}
	}
	slices.Sort(figures)
	return strings.Join(figures, " "), true
}

// outcome is how nsx shows a mutant whose figure moved.
type outcome int

const (
	denied outcome = iota
	warned
	readsOtherwise
	silent
	outcomes
)

type tally map[string]*[outcomes]int

func (s sample) judge(t *testing.T, right string, counts tally, skip func() bool) {
	check := func(sql string) rules.Report { return netsuite.CheckSQL(t.Context(), s.request, sql, rules.Options{}) }
	report := check(right)
	reading := report.Reading()
	if report.Verdict != rules.Allow || reading == "" {
		t.Errorf("a right query gets %v and the reading %q:\n%s", report.Warnings(), reading, right)
	}
	mutants, err := mutate(right)
	if err != nil {
		t.Fatal(err)
	}
	mutants = slices.DeleteFunc(mutants, func(mutant) bool { return skip() })
	if len(mutants) == 0 {
		return
	}
	truth, ran := s.figures(t.Context(), right)
	if !ran || truth == "" {
		t.Logf("no figure, so no mutants: %s", right)
		return
	}
	for _, m := range mutants {
		got, ran := s.figures(t.Context(), m.query)
		if !ran {
			continue
		}
		report := check(m.query)
		if got == truth {
			s.checkFixIsHarmless(t, report.Fixed, truth)
			continue
		}
		shown := outcomeOf(t, report, reading)
		if counts[m.kind] == nil {
			counts[m.kind] = new([outcomes]int)
		}
		counts[m.kind][shown]++
		if shown == silent {
			t.Logf("silent, %s: %s\n  in %.110s\n  %s", m.kind, m.change, right, reading)
		}
	}
}

func (s sample) checkFixIsHarmless(t *testing.T, fixed, truth string) {
	if fixed == "" {
		return
	}
	if got, ran := s.figures(t.Context(), fixed); ran && got != truth {
		t.Errorf("a fix changes a right figure:\n%s", fixed)
	}
}

func outcomeOf(t *testing.T, report rules.Report, rightReading string) outcome {
	reading := report.Reading()
	if utf8.RuneCountInString(reading) > table.ReadingWidth {
		t.Errorf("too long: %s", reading)
	}
	switch {
	case report.Verdict == rules.Deny:
		return denied
	case report.Verdict == rules.Warn:
		return warned
	case reading != rightReading && reading != "":
		return readsOtherwise
	}
	return silent
}

func TestMutantsAreShown(t *testing.T) {
	counts, seen := tally{}, 0
	skip := func() bool {
		seen++
		return !*full && seen%sampleStep != 0
	}
	for _, name := range []string{company.Halvermoor, company.Group, company.Single} {
		s, books := open(t, name)
		for _, right := range rightQueries(books) {
			s.judge(t, right, counts, skip)
		}
	}
	var total [outcomes]int
	fmt.Println("| Change | Denied | Warned | Reads otherwise | Silent |\n|---|--:|--:|--:|--:|")
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		row := counts[kind]
		fmt.Printf("| %s | %d | %d | %d | %d |\n", kind, row[denied], row[warned], row[readsOtherwise], row[silent])
		for shown, count := range row {
			total[shown] += count
		}
	}
	shown := total[denied] + total[warned] + total[readsOtherwise]
	fmt.Printf("| **All** | %d | %d | %d | %d |\n", total[denied], total[warned], total[readsOtherwise], total[silent])
	if share := float64(shown) / float64(max(shown+total[silent], 1)); share < targetShare {
		t.Errorf("nsx shows %.1f%% of %d mutants, and the target is %.0f%%", 100*share, shown+total[silent], 100*targetShare)
	}
}
