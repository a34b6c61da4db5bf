package recipe

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"nsx/internal/table"
	"nsx/internal/workbook"
)

func (p parser) readFigure(e entry) error {
	ref, err := p.figureIn(e.value)
	p.figures = append(p.figures, figure{label: e.key.Value, of: ref})
	return err
}

// figureIn reads a number, or a reference to one.
func (p parser) figureIn(node *yaml.Node) (reference, error) {
	if _, isNumber := table.ParseNumber(node.Value); isNumber {
		return reference{written: node.Value}, nil
	}
	ref, isReference := soleReference(node.Value)
	parameter, isParameter := p.parameter(ref.name)
	source := p.step(ref.name)
	switch {
	case isReference && !isParameter && source == nil:
		return ref, p.unknown(node, ref)
	case !isReference || parameter.IsList || source != nil && (source.each != "" || ref.column+ref.row == ""):
		return ref, errorAt(node, "a figure is a number, $step.column or $step.column[row], of a step that is not repeated")
	}
	return ref, nil
}

func (p parser) stepIn(node *yaml.Node) (reference, error) {
	ref, _ := soleReference(node.Value)
	if p.step(ref.name) == nil || ref.column+ref.row != "" {
		return ref, errorAt(node, "%s is no step; name one, as in $%s", table.Quote(node.Value, nameWidth), p.firstStepName())
	}
	return ref, nil
}

func (p parser) firstStepName() string {
	if len(p.steps) == 0 {
		return "sales"
	}
	return p.steps[0].name
}

func (p parser) readCheck(e entry) error {
	fields, err := fieldsOf(e.value, "tied", "against", "empty", "equal", "within")
	if err != nil {
		return err
	}
	c := check{name: e.key.Value}
	var errs [5]error
	c.tied, errs[0] = eachOf(fields["tied"], p.stepIn)
	c.empty, errs[1] = eachOf(fields["empty"], p.stepIn)
	c.equal, errs[2] = eachOf(fields["equal"], p.figureIn)
	c.against, errs[3] = textOf(fields["against"])
	c.within, errs[4] = textOf(fields["within"])
	tolerance, isNumber := table.ParseNumber(cmp.Or(c.within, "0"))
	switch kinds := min(len(c.tied), 1) + min(len(c.empty), 1) + min(len(c.equal), 1); {
	case cmp.Or(errs[:]...) != nil:
		return cmp.Or(errs[:]...)
	case kinds != 1:
		return errorAt(e.key, "a check has one of tied, empty and equal")
	case c.equal != nil && (len(c.equal) != 2 || c.equal[0] == c.equal[1] || c.equal[0].name+c.equal[1].name == ""):
		return errorAt(fields["equal"], "equal takes two different figures, and one at least of a step")
	case c.within != "" && (c.equal == nil || !isNumber || tolerance.IsNeg()):
		return errorAt(fields["within"], "within goes with equal, and takes an amount such as 0.05")
	case c.against != "" && c.tied == nil:
		return errorAt(fields["against"], "against goes with tied")
	}
	p.checks = append(p.checks, c)
	return nil
}

func (p parser) readSheet(e entry) error {
	fields := map[string]*yaml.Node{"show": e.value}
	if e.value.Kind == yaml.MappingNode {
		var err error
		if fields, err = fieldsOf(e.value, "show", "chart", "optional"); err != nil {
			return err
		}
	}
	ref, err := p.stepIn(cmp.Or(fields["show"], e.value))
	if err != nil {
		return err
	}
	s := sheet{name: e.key.Value, step: ref.name}
	for _, inName := range referencesIn(s.name) {
		if _, isParameter := p.parameter(inName.name); !isParameter && (inName.name != eachName || p.step(s.step).each == "") {
			return errorAt(e.key, "a sheet's name can hold parameters, and $each if its step is repeated")
		}
	}
	if chart := fields["chart"]; chart != nil {
		s.chart = workbook.Chart(chart.Value)
		if !slices.Contains([]workbook.Chart{workbook.Trend, workbook.Variance}, s.chart) {
			return errorAt(chart, "a chart is trend or variance")
		}
	}
	if optional := fields["optional"]; optional != nil && optional.Decode(&s.isOptional) != nil {
		return errorAt(optional, "optional is true or false")
	}
	p.sheets = append(p.sheets, s)
	return nil
}
