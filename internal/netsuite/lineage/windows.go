package lineage

import (
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Window returns the call with OVER that first read the value, or nil.
func (o Origin) Window() *suiteql.Call { return o.windowCall }

// IsRunning reports whether a call totals all the rows up to the current one.
func IsRunning(c *suiteql.Call) bool {
	if c == nil || c.Over == nil || c.Name != "sum" || c.Over.OrderBy == nil {
		return false
	}
	bounds := c.Over.Bounds
	return bounds == nil || bounds[0].Words == "unbounded preceding" && (len(bounds) == 1 || bounds[1].Words == "current row")
}

// IsTime reports whether x is a date or a period, or is made from one.
func (a *Analysis) IsTime(x suiteql.Expr) bool {
	return slices.ContainsFunc(a.Origins(x), func(o Origin) bool {
		return model.IsDate(o.Name) || o.Table() == model.Periods || o.Model().Reference(o.Name).To == model.Periods
	})
}

// RunsBackwards reports whether a window puts the latest date or period first.
func (a *Analysis) RunsBackwards(c *suiteql.Call) bool {
	return c.Over != nil && c.Over.OrderBy != nil && c.Over.OrderBy[0].Desc && a.IsTime(c.Over.OrderBy[0].X)
}

// Blocks returns the blocks that the value passes, innermost first. It is for the origins of [Analysis.Columns].
func (o Origin) Blocks() []*suiteql.Block {
	var blocks []*suiteql.Block
	for h := o.via; h != nil; h = h.up {
		blocks = append(blocks, h.block)
	}
	return blocks
}
