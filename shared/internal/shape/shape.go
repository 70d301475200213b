// Package shape reads a struct's tags once and gives its JSON Schema, its
// defaults and a decoder whose errors a person or a model can act on. It serves
// both configs and tool arguments.
package shape

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"
)

// Of returns the schema of struct type t, refined by the tags doc, default,
// enum, min, max and secret. It panics on a bad declaration.
func Of(t reflect.Type) *jsonschema.Schema {
	if t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("%v is not a struct", t))
	}
	s, err := jsonschema.ForType(t, nil)
	if err != nil {
		panic(err)
	}
	refine(s, t)
	return s
}

func refine(s *jsonschema.Schema, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	// A null means "not given" and is dropped before validation.
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[len(s.Types)-1], nil
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		refine(s.Items, t.Elem())
	case reflect.Map:
		refine(s.AdditionalProperties, t.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				name = field.Name
			}
			property := s.Properties[name]
			if property == nil || field.Anonymous {
				continue
			}
			refine(property, field.Type)
			if err := applyTags(property, field.Tag); err != nil {
				panic(fmt.Sprintf("%v.%s: %v", t, field.Name, err))
			}
			if property.Default != nil {
				s.Required = slices.DeleteFunc(s.Required, func(r string) bool { return r == name })
			}
		}
	}
}

func applyTags(s *jsonschema.Schema, tag reflect.StructTag) error {
	s.Description = tag.Get("doc")
	s.WriteOnly = tag.Get("secret") == "true"
	scalar := s
	if s.Items != nil {
		scalar = s.Items
	}
	if list, ok := tag.Lookup("enum"); ok {
		for word := range strings.SplitSeq(list, ",") {
			scalar.Enum = append(scalar.Enum, word)
		}
	}
	for key, bound := range map[string]**float64{"min": &scalar.Minimum, "max": &scalar.Maximum} {
		if text, ok := tag.Lookup(key); ok {
			n, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return fmt.Errorf("tag %s: %w", key, err)
			}
			*bound = &n
		}
	}
	text, ok := tag.Lookup("default")
	if !ok {
		return nil
	}
	var value any = text
	if s.Type != "string" {
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return fmt.Errorf("tag default: %w", err)
		}
	}
	var err error
	s.Default, err = json.Marshal(value)
	return err
}

// Portable returns s within the subset of JSON Schema that DSH understands. One
// keyword outside it would hide all of a tool's argument types from run_code.
func Portable(s *jsonschema.Schema) *jsonschema.Schema {
	p := &jsonschema.Schema{
		Type: s.Type, Description: s.Description, Default: s.Default, Enum: s.Enum,
		Required: s.Required, PropertyOrder: s.PropertyOrder,
	}
	if s.Items != nil {
		p.Items = Portable(s.Items)
	}
	if s.Properties != nil {
		p.Properties = map[string]*jsonschema.Schema{}
		for name, property := range s.Properties {
			p.Properties[name] = Portable(property)
		}
	}
	return p
}

// Allowed says in a few words what s accepts.
func Allowed(s *jsonschema.Schema) string {
	if len(s.Enum) > 0 {
		words := make([]string, len(s.Enum))
		for i, word := range s.Enum {
			words[i] = fmt.Sprint(word)
		}
		return "one of " + strings.Join(words, ", ")
	}
	switch s.Type {
	case "string":
		return "text"
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number" + bounds(s)
	case "number":
		return "a number" + bounds(s)
	case "array":
		return "a list, each item " + Allowed(s.Items)
	case "object":
		return "a mapping of keys to values"
	}
	return "anything"
}

func bounds(s *jsonschema.Schema) string {
	show := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	switch {
	case s.Minimum != nil && s.Maximum != nil:
		return " from " + show(s.Minimum) + " to " + show(s.Maximum)
	case s.Minimum != nil:
		return " from " + show(s.Minimum)
	case s.Maximum != nil:
		return " up to " + show(s.Maximum)
	}
	return ""
}
