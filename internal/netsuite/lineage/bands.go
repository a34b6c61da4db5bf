package lineage

import (
	"math"
	"slices"

	"nsx/internal/suiteql"
)

// Band is the stretch of numbers or days to which a condition keeps one expression, as an aging bucket does.
type Band struct {
	Subject suiteql.Expr
	// First and Last are inside it, and infinite at an open end. A day counts from 1970.
	First, Last float64
	IsDays      bool
	// Rest are the condition's other terms.
	Rest []suiteql.Expr
}

// SecondsPerDay turns the bound of a band of days into Unix time.
const SecondsPerDay = 24 * 60 * 60

// BandOf reads a condition as a band with whole bounds. same tells whether two expressions are written alike.
func (a *Analysis) BandOf(cond suiteql.Expr, same func(x, y suiteql.Node) bool) (Band, bool) {
	band := Band{First: math.Inf(-1), Last: math.Inf(1)}
	for _, term := range suiteql.Conjuncts(cond) {
		next, ok := a.bandOfTerm(term)
		if !ok || band.Subject != nil && !same(band.Subject, next.Subject) {
			band.Rest = append(band.Rest, term)
			continue
		}
		band.Subject, band.IsDays = next.Subject, next.IsDays
		band.First, band.Last = max(band.First, next.First), min(band.Last, next.Last)
	}
	return band, band.Subject != nil
}

func (a *Analysis) bandOfTerm(term suiteql.Expr) (Band, bool) {
	switch term := term.(type) {
	case *suiteql.Between:
		first, isDays, hasFirst := a.wholeBound(term.Low)
		last, _, hasLast := a.wholeBound(term.High)
		return Band{Subject: suiteql.Unparen(term.X), First: first, Last: last, IsDays: isDays}, hasFirst && hasLast && !term.Not
	case *suiteql.Compare:
		if !slices.Contains([]string{"<", "<=", ">", ">="}, term.Op) {
			break
		}
		subject, op, other, _ := term.Facing(func(side suiteql.Expr) bool {
			_, _, isFixed := a.wholeBound(side)
			return !isFixed
		})
		bound, isDays, ok := a.wholeBound(other)
		band := Band{Subject: suiteql.Unparen(subject), First: math.Inf(-1), Last: math.Inf(1), IsDays: isDays}
		switch op {
		case "<":
			band.Last = bound - 1
		case "<=":
			band.Last = bound
		case ">":
			band.First = bound + 1
		default:
			band.First = bound
		}
		return band, ok
	}
	return Band{}, false
}

func (a *Analysis) wholeBound(x suiteql.Expr) (bound float64, isDay, ok bool) {
	if day := a.DayOf(x); !day.IsZero() {
		return float64(day.Unix() / SecondsPerDay), true, true
	}
	n, fixed := suiteql.NumberOf(x)
	return n, false, fixed && n == math.Trunc(n)
}
