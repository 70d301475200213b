package fakegithub

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// A node is a GraphQL object: its "__typename" and its fields. A field holds a scalar,
// a node, a list, a failure, or a resolver that gives one of these. A connection is
// just its []node.
type node map[string]any

type resolver = func(arguments) any

// A failure makes its field null and adds to the answer's errors.
type failure struct{ kind, message string }

type arguments Object

func (a arguments) text(key string) string {
	text, _ := a[key].(string)
	return text
}

func (a arguments) number(key string) int {
	number, _ := a[key].(float64)
	return int(number)
}

// allows reports whether a filter, which is one value or a list, is absent or holds one of values.
func (a arguments) allows(key string, values ...string) bool {
	list, isList := a[key].([]any)
	if !isList {
		list = []any{a[key]}
	}
	return a[key] == nil || slices.ContainsFunc(values, func(value string) bool { return slices.Contains(list, any(value)) })
}

// A walk answers one operation with exactly the fields that it selects.
type walk struct {
	schema    *ast.Schema
	variables Object
	failures  []Object
	breaches  []error
}

func (w *walk) arguments(field *ast.Field) arguments {
	return convert[arguments](field.ArgumentMap(w.variables))
}

// fields flattens the fragments that apply to a type, or with nil, all of them.
func (w *walk) fields(selections ast.SelectionSet, of *ast.Definition) []*ast.Field {
	var fields []*ast.Field
	spread := func(condition string, directives ast.DirectiveList, inner ast.SelectionSet) {
		if w.included(directives) && (of == nil || condition == "" || slices.Contains(w.schema.GetPossibleTypes(w.schema.Types[condition]), of)) {
			fields = append(fields, w.fields(inner, of)...)
		}
	}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			if w.included(s.Directives) {
				fields = append(fields, s)
			}
		case *ast.InlineFragment:
			spread(s.TypeCondition, s.Directives, s.SelectionSet)
		case *ast.FragmentSpread:
			spread(s.Definition.TypeCondition, s.Directives, s.Definition.SelectionSet)
		}
	}
	return fields
}

func (w *walk) included(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(d *ast.Directive) bool {
		return d.ArgumentMap(w.variables)["if"] == (d.Name == "skip")
	})
}

func (w *walk) object(n node, selections ast.SelectionSet, path []any) Object {
	definition := w.schema.Types[n["__typename"].(string)]
	fields := w.fields(selections, definition)
	object := Object{}
	for _, field := range fields {
		if _, done := object[field.Alias]; done {
			continue
		}
		value, known := n[field.Name]
		if !known {
			w.breaches = append(w.breaches, fmt.Errorf("the fake has no field %s.%s", definition.Name, field.Name))
			continue
		}
		var inner ast.SelectionSet
		for _, same := range fields {
			if same.Alias == field.Alias {
				inner = append(inner, same.SelectionSet...)
			}
		}
		if resolve, ok := value.(resolver); ok {
			value = resolve(w.arguments(field))
		}
		if items, ok := value.([]node); ok && isConnection(field.Definition.Type) {
			value = w.connection(field, items)
		}
		object[field.Alias] = w.value(field.Definition.Type, value, inner, append(slices.Clip(path), field.Alias))
	}
	return object
}

func (w *walk) value(t *ast.Type, value any, selections ast.SelectionSet, path []any) any {
	var err error
	definition := w.schema.Types[t.Name()]
	switch value := value.(type) {
	case nil:
		if t.NonNull {
			err = fmt.Errorf("null is no %s", t)
		}
	case failure:
		w.failures = append(w.failures, Object{"type": value.kind, "message": value.message, "path": path})
	case []node:
		list := []any{}
		for i, item := range value {
			list = append(list, w.value(t.Elem, item, selections, append(slices.Clip(path), i)))
		}
		return list
	case node:
		if slices.Contains(w.schema.GetPossibleTypes(definition), w.schema.Types[value["__typename"].(string)]) {
			return w.object(value, selections, path)
		}
		err = fmt.Errorf("a %s is no %s", value["__typename"], t)
	default:
		if err = checkScalar(definition, convert[any](value)); err == nil {
			return value
		}
	}
	if err != nil {
		w.breaches = append(w.breaches, fmt.Errorf("the answer at %v: %w", path, err))
	}
	return nil
}

func checkScalar(definition *ast.Definition, value any) error {
	text, ok := value.(string)
	number, isNumber := value.(float64)
	switch {
	case definition.Kind == ast.Enum:
		ok = definition.EnumValues.ForName(text) != nil
	case definition.Kind != ast.Scalar:
		ok = false
	case definition.Name == "Int":
		ok = isNumber && number == math.Trunc(number)
	case definition.Name == "Float":
		ok = isNumber
	case definition.Name == "Boolean":
		_, ok = value.(bool)
	case definition.Name == "GitObjectID":
		ok = len(text) == 40
	}
	if !ok {
		return fmt.Errorf("%#v is no %s", value, definition.Name)
	}
	return nil
}

func isConnection(t *ast.Type) bool { return strings.HasSuffix(t.Name(), "Connection") }

// connection returns the page of items that the field's arguments ask for.
func (w *walk) connection(field *ast.Field, items []node) node {
	args := w.arguments(field)
	cursor := func(i int) string { return "cursor:" + strconv.Itoa(i+1) }
	position := func(key string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(args.text(key), "cursor:"))
		return min(max(n, 0), len(items))
	}
	from := position("after")
	to := max(from, cmp.Or(position("before"), len(items)+1)-1)
	if args["last"] != nil {
		from = max(from, to-args.number("last"))
	} else {
		to = min(to, from+args.number("first"))
	}
	info := node{"__typename": "PageInfo", "hasNextPage": to < len(items), "hasPreviousPage": from > 0, "startCursor": nil, "endCursor": nil}
	name := field.Definition.Type.Name()
	var edges []node
	for i := from; i < to; i++ {
		info["startCursor"], info["endCursor"] = cursor(from), cursor(i)
		edges = append(edges, node{"__typename": w.schema.Types[name].Fields.ForName("edges").Type.Name(), "cursor": cursor(i), "node": items[i]})
	}
	return node{"__typename": name, "nodes": items[from:to], "edges": edges, "pageInfo": info, "totalCount": len(items), "issueCount": len(items)}
}
