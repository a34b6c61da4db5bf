package rules

import (
	"slices"
	"strconv"
	"time"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
)

var bucketBounds = Rule{
	Name: "bucket-bounds", Action: Warn,
	Summary:  "Buckets of days or amounts that overlap at a boundary, leave a gap there, or cannot be reached",
	Effect:   "Some rows count twice, in the wrong bucket or not at all.",
	Advice:   "Start each bucket just after the one before it ends, as in <= 30 and then > 30.",
	Wrong:    "SELECT COUNT(CASE WHEN daysopen BETWEEN 0 AND 30 THEN 1 END) AS young, COUNT(CASE WHEN daysopen >= 30 THEN 1 END) AS old FROM transaction",
	Right:    "SELECT COUNT(CASE WHEN daysopen BETWEEN 0 AND 30 THEN 1 END) AS young, COUNT(CASE WHEN daysopen > 30 THEN 1 END) AS old FROM transaction",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, b := range p.Blocks {
			var columns []bucket
			for _, x := range b.Exprs {
				c, ok := x.(*suiteql.Case)
				if !ok || c.Operand != nil || p.hasReported() || len(columns) >= maxBuckets {
					continue
				}
				if buckets := p.bucketsOf(c); len(c.Whens) == 1 {
					columns = append(columns, buckets...)
				} else if len(buckets) == len(c.Whens) {
					p.checkBranches(buckets)
				}
			}
			p.checkColumns(columns)
		}
	},
}

// maxBuckets bounds the buckets that are compared in pairs.
const maxBuckets = 24

// bucket is a branch of a CASE that keeps to a band.
type bucket struct {
	lineage.Band
	*suiteql.When
}

func (p *pass) bucketsOf(c *suiteql.Case) (buckets []bucket) {
	for _, when := range c.Whens[:min(len(c.Whens), maxBuckets)] {
		if band, ok := p.BandOf(when.Cond, p.isAlike); ok {
			buckets = append(buckets, bucket{band, when})
		}
	}
	return buckets
}

// areOfOneSet reports whether two buckets split the same rows by the same value.
func (p *pass) areOfOneSet(a, b bucket) bool {
	return p.isAlike(a.Subject, b.Subject) && slices.EqualFunc(a.Rest, b.Rest, func(x, y suiteql.Expr) bool { return p.isAlike(x, y) })
}

// checkBranches looks at the branches of one CASE, of which the first that holds wins.
func (p *pass) checkBranches(buckets []bucket) {
	for i, later := range buckets {
		for _, earlier := range buckets[:i] {
			if earlier.First <= later.First && later.Last <= earlier.Last && p.areOfOneSet(earlier, later) && !p.hasReported() {
				p.report(later.Cond, p.quote(later.Cond)+" is never reached, as the earlier branch "+p.quote(earlier.Cond)+" takes its rows first.")
			}
		}
	}
	p.checkGaps(buckets)
}

// checkColumns looks at buckets that are each a CASE of their own. Those that overlap widely are meant to be cumulative.
func (p *pass) checkColumns(buckets []bucket) {
	for _, low := range buckets {
		for _, high := range buckets {
			sharesEdge := low.Last == high.First && low.First < high.First && low.Last < high.Last
			if sharesEdge && !p.hasReported() && p.areOfOneSet(low, high) && p.isAlike(low.Result, high.Result) && !p.isZeroAmount(low, low.Last) {
				p.report(high.Cond, p.quote(low.Cond)+" and "+p.quote(high.Cond)+" overlap: "+low.word(low.Last)+" is in both.")
			}
		}
	}
	p.checkGaps(buckets)
}

func (p *pass) checkGaps(buckets []bucket) {
	for _, low := range buckets {
		for _, high := range buckets {
			between := low.Last + 1
			if between+1 != high.First || p.hasReported() || !p.areOfOneSet(low, high) || p.isZeroAmount(low, between) {
				continue
			}
			if low.IsDays && low.Last-low.First == high.Last-high.First {
				continue // the same days of two months
			}
			isCovered := slices.ContainsFunc(buckets, func(b bucket) bool { return b.First <= between && between <= b.Last })
			if !isCovered && !p.isTestedEqual(low.Subject) {
				p.report(high.Cond, p.quote(low.Cond)+" and "+p.quote(high.Cond)+" leave a gap: "+low.word(between)+" is in neither.")
			}
		}
	}
}

// isZeroAmount reports whether a bound only parts debits from credits, where it makes no difference which side has it.
func (p *pass) isZeroAmount(b bucket, bound float64) bool {
	return bound == 0 && !p.IsTime(b.Subject)
}

// isTestedEqual reports whether a single value of x may have a bucket of its own.
func (p *pass) isTestedEqual(x suiteql.Expr) bool {
	for _, c := range each[*suiteql.Compare](p) {
		if c.Op == "=" && p.isAlike(suiteql.Unparen(c.Left), x) {
			return true
		}
	}
	return false
}

func (b bucket) word(bound float64) string {
	if b.IsDays {
		return time.Unix(int64(bound)*lineage.SecondsPerDay, 0).UTC().Format(time.DateOnly)
	}
	return strconv.FormatFloat(bound, 'f', -1, 64)
}
