package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/table"
)

// scope is what references stand for in one run of a step.
type scope struct {
	*Run
	item item
	// isTrial is set before any step has run.
	isTrial bool
}

// item is a value of a list parameter, or a row of a step's table.
type item struct {
	text string
	row  *table.Table
}

func (i item) part(ref reference) (value, error) {
	name, rest, isPair := strings.Cut(i.text, "=")
	if !isPair {
		name, rest = "", i.text
	}
	name, at, _ := strings.Cut(name, "@")
	switch {
	case ref.column == "":
		return value{text: i.text}, nil
	case i.row != nil:
		return cellOf(i.row, ref)
	case ref.column == "name":
		return value{text: name}, nil
	case ref.column == "at":
		return value{text: at}, nil
	case ref.column == "value":
		return value{text: rest}, nil
	}
	return value{}, fmt.Errorf("an item NAME@AT=VALUE has no part %s; use $each.name, $each.at or $each.value", ref.column)
}

func (s scope) find(ref reference) (value, error) {
	switch values, isParameter := s.Given[ref.name]; {
	case isParameter:
		return value{text: strings.Join(values, ", ")}, nil
	case s.isTrial:
		return value{text: "1"}, nil
	case ref.name == eachName:
		return s.item.part(ref)
	case ref.name == "":
		return value{text: ref.written, isNumber: true}, nil
	}
	if len(s.made[ref.name]) != 1 {
		return value{}, fmt.Errorf("%s is a list, and one value must stand here", ref.written)
	}
	made := s.made[ref.name][0]
	switch {
	case made.Err != nil:
		return value{}, made.Err
	case ref.column+ref.row == "":
		return value{text: made.ID}, nil
	}
	return cellOf(made.table, ref)
}

// texts returns a value as a list. A list parameter or a repeated step gives all its items.
func (s scope) texts(node *yaml.Node, name string) (texts []string, err error) {
	written, err := textsOf(node)
	for _, text := range written {
		ref, _ := soleReference(text)
		if values, isParameter := s.Given[ref.name]; isParameter && !isSQL(name) {
			texts = append(texts, values...)
			continue
		}
		if source := s.Recipe.step(ref.name); source != nil && (source.each != "" || s.isTrial) {
			for _, made := range s.made[ref.name] {
				texts = append(texts, made.ID)
			}
			continue
		}
		if text, err = expand(text, isSQL(name), s.find); err != nil {
			return nil, errorAt(node, "%v", err)
		}
		texts = append(texts, text)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" }), err
}

// isSQL goes by an argument's name: sql, query, sqlQuery.
func isSQL(name string) bool { return strings.HasPrefix(name, "sql") || name == "query" }

// request returns a step's request, checked as far as that can be done without a call.
func (s scope) request(st *step) (any, error) {
	asked, params := advice.Suggest(st.operation.Name), op.ParamsOf(st.operation.NewRequest())
	for _, param := range params {
		if param.Name == saveParam {
			asked = asked.With(saveParam, true)
		} else if at := slices.IndexFunc(st.arguments, func(e entry) bool { return argumentName(e) == param.Name }); at >= 0 {
			argument, err := s.argument(param, st.arguments[at].value)
			if err != nil {
				return nil, err
			}
			asked = asked.With(param.Name, argument)
		}
	}
	request, err := st.operation.Request(asked)
	if checker, ok := request.(interface{ Check() error }); ok && err == nil && (!s.isTrial || st.each == "") {
		err = checker.Check()
	}
	if err != nil {
		return nil, &lineError{line: st.line, message: err.Error()}
	}
	return request, nil
}

// argument gives a value the type of its parameter.
func (s scope) argument(param op.Param, node *yaml.Node) (any, error) {
	if _, isObject := param.Value.(*jsontext.Value); isObject {
		return s.jsonOf(node, param.Name)
	}
	texts, err := s.texts(node, param.Name)
	if _, isList := param.Value.(*[]string); isList || err != nil {
		return texts, err
	}
	// Of a list that the file itself has, the first that is not blank counts.
	if len(texts) > 1 && node.Kind != yaml.SequenceNode {
		return nil, errorAt(node, "%s takes one value", param.Name)
	}
	var typed any = cmp.Or(texts...)
	switch param.Value.(type) {
	case *int:
		typed, err = strconv.Atoi(cmp.Or(cmp.Or(texts...), "0"))
	case *bool:
		typed, err = strconv.ParseBool(cmp.Or(cmp.Or(texts...), "false"))
	}
	if err != nil {
		return nil, errorAt(node, "%s cannot be %s", param.Name, table.Quote(texts[0], nameWidth))
	}
	return typed, nil
}

// jsonOf converts the arguments of a server's tool, whose types only the file can say.
func (s scope) jsonOf(node *yaml.Node, name string) (jsontext.Value, error) {
	switch node.Kind {
	case yaml.MappingNode:
		entries, err := entriesOf(node)
		var object rawjson.Object
		for _, e := range entries {
			member, err := s.jsonOf(e.value, e.key.Value)
			if err != nil {
				return nil, err
			}
			object = object.With(e.key.Value, member)
		}
		return object.JSON(), err
	case yaml.SequenceNode:
		items, err := eachOf(node, func(item *yaml.Node) (jsontext.Value, error) { return s.jsonOf(item, name) })
		return rawjson.Encode(items), err
	}
	if literal := jsontext.Value(node.Value); node.Tag != "!!str" && literal.IsValid() {
		return literal, nil
	}
	if ref, isSole := soleReference(node.Value); isSole {
		if found, err := s.find(ref); err == nil && found.isNumber && found.text != "" {
			return jsontext.Value(found.text), nil
		}
	}
	text, err := expand(node.Value, isSQL(name), s.find)
	if err != nil {
		return nil, errorAt(node, "%v", err)
	}
	return rawjson.Encode(text), nil
}
