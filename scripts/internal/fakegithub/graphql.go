package fakegithub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// The Operation of a GraphQL request. [Server.Handle] takes them too.
const (
	Query    = "graphql/query"
	Mutation = "graphql/mutation"
)

// Writes reports whether the request is one that may change something.
func (r *Request) Writes() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.Operation != Query && r.Operation != GitFetch
}

// GraphQLError is a failure in GraphQL's form, whose status is 200.
func GraphQLError(kind, message string) Response {
	return Response{JSON: Object{"data": nil, "errors": []Object{{"type": kind, "message": message}}}}
}

func loadSchema(packages string) (*ast.Schema, error) {
	text, err := os.ReadFile(filepath.Join(packages, "node_modules/@octokit/graphql-schema/schema.graphql"))
	if err != nil {
		return nil, err
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: string(text)})
	if err != nil {
		return nil, err
	}
	// GitHub deprecates fields that their interfaces do not, which the validator refuses.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	return validator.ValidateSchemaDocument(document)
}

func isGraphQL(r *Request) bool { return r.URL.Path == "/graphql" || r.URL.Path == "/api/graphql" }

func (s *Server) answerGraphQL(r *Request) (Response, error) {
	schema := harness.Once("GitHub's GraphQL schema", func() *ast.Schema {
		schema, err := loadSchema(harness.GitHubPackages(s.t))
		if err != nil {
			s.t.Fatalf("load GitHub's GraphQL schema: %v", err)
		}
		return schema
	})
	w, operation, err := checkGraphQL(schema, r)
	if err != nil {
		return Response{}, err
	}
	root := s.queries()
	if r.Operation = Query; operation.Operation == ast.Mutation {
		r.Operation, root = Mutation, s.mutations()
	}
	r.execute = func() Response {
		answer := Object{"data": w.object(root, operation.SelectionSet, nil)}
		if len(w.failures) > 0 {
			answer["errors"] = w.failures
		}
		return Response{JSON: answer}
	}
	response := Error(http.StatusUnauthorized, "Bad credentials")
	if slices.Contains([]string{"Bearer " + Token, "bearer " + Token, "token " + Token}, r.Header.Get("Authorization")) {
		response = s.handlers[r.Operation](r)
	}
	if response.Status == 0 {
		response.Status = http.StatusOK
	}
	if response.JSON != nil {
		response.Raw = encode(response.JSON)
	}
	return response, errors.Join(w.breaches...)
}

func checkGraphQL(schema *ast.Schema, r *Request) (*walk, *ast.OperationDefinition, error) {
	if r.Method != http.MethodPost || r.Header.Get("User-Agent") == "" {
		return nil, nil, errors.New("GraphQL takes a POST with a User-Agent")
	}
	var body struct {
		Query, OperationName string
		Variables            Object
	}
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return nil, nil, err
	}
	checks := rules.NewDefaultRules()
	checks.RemoveRule(rules.OverlappingFieldsCanBeMergedRule.Name) // GitHub accepts queries that break it
	document, problems := gqlparser.LoadQueryWithRules(schema, body.Query, checks)
	if len(problems) > 0 {
		return nil, nil, problems
	}
	operation := document.Operations.ForName(body.OperationName)
	if operation == nil {
		return nil, nil, fmt.Errorf("the operationName %q picks no operation", body.OperationName)
	}
	for name := range body.Variables {
		if operation.VariableDefinitions.ForName(name) == nil {
			return nil, nil, fmt.Errorf("the variable %s is not declared", name)
		}
	}
	variables, err := validator.VariableValues(schema, operation, body.Variables)
	if err != nil {
		return nil, nil, err
	}
	w := &walk{schema: schema, variables: variables}
	for _, v := range operation.VariableDefinitions {
		if err := w.checkInput(v.Type, body.Variables[v.Variable]); err != nil {
			return nil, nil, fmt.Errorf("the variable %s: %w", v.Variable, err)
		}
	}
	return w, operation, w.checkPaging(operation.SelectionSet)
}

// checkInput holds a variable's scalars to their types, about which the validator is lax.
func (w *walk) checkInput(t *ast.Type, value any) error {
	var errs []error
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			errs = append(errs, w.checkInput(ast.NamedType(t.Name(), nil), item))
		}
	case Object:
		for _, field := range w.schema.Types[t.Name()].Fields {
			errs = append(errs, w.checkInput(field.Type, value[field.Name]))
		}
	default:
		return checkScalar(w.schema.Types[t.Name()], value)
	}
	return errors.Join(errs...)
}

// checkPaging wants first or last, up to 100, wherever a connection's items are selected.
func (w *walk) checkPaging(selections ast.SelectionSet) error {
	var errs []error
	for _, field := range w.fields(selections, nil) {
		hasItems := slices.ContainsFunc(w.fields(field.SelectionSet, nil), func(f *ast.Field) bool { return f.Name == "nodes" || f.Name == "edges" })
		if hasItems && isConnection(field.Definition.Type) {
			args := w.arguments(field)
			if size := args.number("first") + args.number("last"); (args["first"] == nil) == (args["last"] == nil) || size < 1 || size > 100 {
				errs = append(errs, fmt.Errorf("the connection %s needs one of first and last, from 1 to 100", field.Name))
			}
		}
		errs = append(errs, w.checkPaging(field.SelectionSet))
	}
	return errors.Join(errs...)
}
