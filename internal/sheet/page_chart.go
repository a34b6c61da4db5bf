package sheet

import (
	"fmt"

	"github.com/xuri/excelize/v2"
)

// ChartRows is the number of rows that a chart covers.
const ChartRows = 16

// Chart draws some rows of its page, and stands to their right. Their first column names the points.
type Chart struct {
	// Header is the number of the row that names the series. The points follow it.
	Header, Points, Series int
	// AsBars draws two series as bars to either side of zero. Otherwise each is a line.
	AsBars bool
	// IsJudged says that the first series of bars is good, and the second bad.
	IsJudged bool
	// Column is the one in which it begins, from 1.
	Column int
}

func (w *writer) addChart(page string, c Chart) {
	const width, height, lineWidth = 640, 310, 2.25
	font := excelize.Font{Family: fontFamily, Size: 9, Color: grey}
	chart := excelize.Chart{
		Type: excelize.Line, VaryColors: new(false), ShowBlanksAs: "gap",
		Dimension: excelize.ChartDimension{Width: width, Height: height},
		Legend:    excelize.ChartLegend{Position: "bottom", Font: &font},
		XAxis:     excelize.ChartAxis{Font: font, TickLabelPosition: excelize.ChartTickLabelLow},
		YAxis:     excelize.ChartAxis{Font: font, MajorGridLines: true, NumFmt: excelize.ChartNumFmt{CustomNumFmt: `#,##0;\(#,##0\);0`}},
	}
	colours := []string{navy, "5B9BD5", green}
	if c.IsJudged {
		colours = []string{green, red}
	}
	if c.AsBars {
		chart.Type, chart.GapWidth, chart.XAxis.ReverseOrder = excelize.BarStacked, new(uint(50)), true
	}
	first, last := c.Header+1, c.Header+c.Points
	for i := range c.Series {
		column, fill := ColumnName(i+2), solid(colours[i%len(colours)])
		series := excelize.ChartSeries{
			Name:       fmt.Sprintf("'%s'!$%s$%d", page, column, c.Header),
			Categories: fmt.Sprintf("'%s'!$A$%d:$A$%d", page, first, last),
			Values:     fmt.Sprintf("'%s'!$%s$%d:$%[2]s$%[4]d", page, column, first, last),
			Fill:       fill,
		}
		if !c.AsBars {
			series.Line = excelize.LineOptions{Type: excelize.LineSolid, Width: lineWidth, Fill: fill}
			series.Marker = excelize.ChartMarker{Symbol: "circle", Size: 5, Fill: fill}
		}
		chart.Series = append(chart.Series, series)
	}
	w.check(w.file.AddChart(page, cellName(c.Column, c.Header), &chart))
}
