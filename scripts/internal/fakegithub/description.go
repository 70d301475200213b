package fakegithub

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
)

// description is GitHub's OpenAPI description. Loading all of it takes seconds and
// half a gigabyte, so each operation is cut out and loaded when it is first used.
type description struct {
	Paths      map[string]map[string]json.RawMessage
	Components map[string]map[string]json.RawMessage

	operations sync.Map // "METHOD template" to func() (*operation, error)
}

// An operation is strict about requests. About responses it does not insist on
// required fields, which GitHub's own examples and recordings lack.
type operation struct {
	id                string
	request, response *routers.Route
}

func loadDescription(packages string) (*description, error) {
	data, err := os.ReadFile(filepath.Join(packages, "node_modules/@octokit/openapi/generated/api.github.com.json"))
	if err != nil {
		return nil, err
	}
	d := new(description)
	return d, json.Unmarshal(data, d)
}

// find returns the operation whose template fits an escaped path best, and its parameters.
func (d *description) find(method, path string) (*operation, map[string]string, error) {
	var best string
	var params map[string]string
	for template, item := range d.Paths {
		if item[strings.ToLower(method)] == nil {
			continue
		}
		if found := fit(template, path); found != nil && (params == nil || len(found) < len(params) || len(found) == len(params) && len(template) > len(best)) {
			best, params = template, found
		}
	}
	if params == nil {
		return nil, nil, fmt.Errorf("GitHub has no operation %s %s", method, path)
	}
	load, _ := d.operations.LoadOrStore(method+" "+best, sync.OnceValues(func() (*operation, error) { return d.load(method, best) }))
	op, err := load.(func() (*operation, error))()
	return op, params, err
}

// fit lets a last parameter that names a file or ref hold slashes, as GitHub does.
func fit(template, path string) map[string]string {
	params := map[string]string{}
	for template != "" {
		var want, got string
		want, template, _ = strings.Cut(template, "/")
		if template == "" && (want == "{path}" || want == "{ref}") {
			got, path = path, ""
		} else {
			got, path, _ = strings.Cut(path, "/")
		}
		name, isParam := strings.CutPrefix(want, "{")
		if !isParam && want != got || isParam && got == "" && want != "{path}" {
			return nil
		}
		if isParam {
			params[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(got) // net/http has checked it
		}
	}
	if path != "" {
		return nil
	}
	return params
}

var reference = regexp.MustCompile(`"\$ref":\s*"#/components/([^/]+)/([^"]+)"`)

func (d *description) load(method, template string) (*operation, error) {
	raw := d.Paths[template][strings.ToLower(method)]
	components := map[string]map[string]json.RawMessage{}
	for pending := []json.RawMessage{raw}; len(pending) > 0; pending = pending[1:] {
		for _, ref := range reference.FindAllSubmatch(pending[0], -1) {
			kind, name := string(ref[1]), string(ref[2])
			if components[kind] == nil {
				components[kind] = map[string]json.RawMessage{}
			}
			if components[kind][name] == nil {
				components[kind][name] = d.Components[kind][name]
				pending = append(pending, components[kind][name])
			}
		}
	}
	op := new(operation)
	for route, adjust := range map[**routers.Route]func(map[string]any){&op.request: closeObjects, &op.response: relax} {
		document := convert[any](map[string]any{
			"openapi": "3.0.3", "components": components, "paths": map[string]any{template: map[string]any{strings.ToLower(method): raw}},
		})
		visit(document, adjust)
		spec, err := openapi3.NewLoader().LoadFromData(encode(document))
		if err != nil {
			return nil, fmt.Errorf("load %s %s: %w", method, template, err)
		}
		item := spec.Paths.Value(template)
		*route = &routers.Route{Spec: spec, Path: template, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	}
	op.id = op.request.Operation.OperationID
	return op, nil
}

func visit(node any, adjust func(map[string]any)) {
	switch node := node.(type) {
	case map[string]any:
		adjust(node)
		for _, child := range node {
			visit(child, adjust)
		}
	case []any:
		for _, child := range node {
			visit(child, adjust)
		}
	}
}

// closeObjects makes a misspelt key in a body an error.
func closeObjects(schema map[string]any) {
	if schema["type"] == "object" && schema["properties"] != nil && schema["additionalProperties"] == nil {
		schema["additionalProperties"] = false
	}
}

func relax(schema map[string]any) {
	if _, isList := schema["required"].([]any); isList {
		delete(schema, "required")
	}
	// Without required fields, a value may fit several alternatives.
	if alternatives, ok := schema["oneOf"].([]any); ok {
		schema["anyOf"] = alternatives
		delete(schema, "oneOf")
		delete(schema, "discriminator")
	}
}

// Object is a JSON object.
type Object = map[string]any

// Example returns one of the description's named examples, or the first item of one
// that is a list, with fields replaced.
func (s *Server) Example(name string, fields Object) Object {
	var example struct{ Value any }
	if err := json.Unmarshal(s.description.Components["examples"][name], &example); err != nil {
		panic("the description has no example " + name)
	}
	if list, ok := example.Value.([]any); ok {
		example.Value = list[0]
	}
	return with(example.Value, fields)
}

func with(object any, fields Object) Object {
	changed := maps.Clone(object.(Object))
	maps.Copy(changed, fields)
	return changed
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func convert[T any](value any) (result T) {
	if err := json.Unmarshal(encode(value), &result); err != nil {
		panic(err)
	}
	return result
}
