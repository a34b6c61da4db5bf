package report

import (
	"maps"
	"slices"
	"time"
)

// The plot's place in the drawing, and the most days that it can tell apart.
const (
	plotLeft, plotWidth = 52.0, 828.0
	plotTop, plotHeight = 10.0, 190.0
	widestBar           = 44.0
	mostDays            = 400
	mostLabels          = 10
)

// Chart is calls by day as stacked bars.
type Chart struct {
	Days  []Day
	Ticks []Tick
	// Cut is set if earlier days did not fit.
	Cut bool
}

// Day is one bar.
type Day struct {
	Counts
	Date             time.Time
	X, Width, Middle float64
	Labelled         bool
	Segments         []Segment
}

// Segment is the part of a bar for one decision.
type Segment struct {
	Class     string
	Y, Height float64
}

// Tick is a line across the plot.
type Tick struct {
	Value int
	Y     float64
}

// Chart lays out the calls by day. Days without calls keep their place.
func (s *Summary) Chart() Chart {
	dates := slices.SortedFunc(maps.Keys(s.days), time.Time.Compare)
	if len(dates) == 0 {
		return Chart{}
	}
	var chart Chart
	first, last := dates[0], dates[len(dates)-1]
	if earliest := last.AddDate(0, 0, 1-mostDays); first.Before(earliest) {
		first, chart.Cut = earliest, true
	}
	busiest := 0
	for date := first; !date.After(last); date = date.AddDate(0, 0, 1) {
		day := Day{Date: date}
		if counts := s.days[date]; counts != nil {
			day.Counts = *counts
		}
		chart.Days, busiest = append(chart.Days, day), max(busiest, day.Total())
	}
	step := tickStep(busiest)
	top := (busiest + step - 1) / step * step
	scale := plotHeight / float64(top)
	for value := 0; value <= top; value += step {
		chart.Ticks = append(chart.Ticks, Tick{value, plotTop + plotHeight - float64(value)*scale})
	}
	slot := plotWidth / float64(len(chart.Days))
	for i := range chart.Days {
		day := &chart.Days[i]
		day.Middle, day.Width = plotLeft+slot*(float64(i)+0.5), min(slot*0.72, widestBar)
		day.X, day.Labelled = day.Middle-day.Width/2, i%((len(chart.Days)+mostLabels-1)/mostLabels) == 0
		day.stack(scale)
	}
	return chart
}

func (d *Day) stack(scale float64) {
	// One denial among thousands of calls must still show.
	const thinnest = 1.5
	y := plotTop + plotHeight
	for _, part := range []struct {
		class string
		count int
	}{{"passed", d.Passed}, {"asked", d.Asked}, {"denied", d.Denied}} {
		if part.count > 0 {
			height := max(float64(part.count)*scale, thinnest)
			y -= height
			d.Segments = append(d.Segments, Segment{Class: part.class, Y: y, Height: height})
		}
	}
}

// tickStep is the smallest of 1, 2, 5, 10, 20… that reaches a value in five steps.
func tickStep(value int) int {
	for power := 1; ; power *= 10 {
		for _, step := range [...]int{power, 2 * power, 5 * power} {
			if 5*step >= value {
				return step
			}
		}
	}
}
