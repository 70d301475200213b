// Package seam_test keeps hosts out of plugins. The linters cannot, since they do not read strings.
package seam_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// knowsAgents lists the files that may name an agent, each with the reason.
var knowsAgents = map[string]string{
	"prgate/internal/gate/config.go":         "the documented key tools lists tools by name",
	"agentext/internal/prompt/prompt.go":     "it reads the command files of other agents",
	"secrets/internal/detect/home.go":        "where well-known programs keep their keys",
	"secrets/internal/vault/names.go":        "a .env with these names stops DSH, whichever agent wrote it",
	"githubtoolkit/internal/update/stage.go": "the release asset is a bundle for DSH",
}

var (
	hostWords = regexp.MustCompile(`\bDSH(\b|_)|cordis|Claude Code|\bCodex\b|\b(CLAUDE|CODEX)_(HOME|CONFIG|PLUGIN)`)
	ownTools  = map[string]*regexp.Regexp{
		"secrets":       regexp.MustCompile(`\brequest_secret\b`),
		"githubtoolkit": regexp.MustCompile(`^github_(pr|issue|release|repo)$`),
	}
)

// faults returns what a plugin's source, which is read from file if nil, knows that it should not.
func faults(t *testing.T, plugin, file string, source any) (found []string) {
	tree, err := parser.ParseFile(token.NewFileSet(), file, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Names such as "read", "bash" and "apply_patch" are also plain words and programs, so they count only beside a call's Tool.
	tools := slices.DeleteFunc((toolcall.PersonWriting<<1 - 1).Tools(), func(name string) bool { return !strings.Contains(name, "_") || name == "apply_patch" })
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			return false // the doc tags of a config give the manual, which may name agents
		case *ast.BinaryExpr:
			comparison := (node.Op == token.EQL || node.Op == token.NEQ) && text(node.Y) != ""
			if comparison && isTool(node.X) {
				found = append(found, "compares a tool's name with "+text(node.Y))
			}
			if field, ok := node.X.(*ast.SelectorExpr); ok && comparison && field.Sel.Name == "Program" {
				found = append(found, "compares the agent's command with "+text(node.Y))
			}
		case *ast.SwitchStmt:
			if isTool(node.Tag) {
				found = append(found, "switches on a tool's name")
			}
		case *ast.KeyValueExpr:
			list, _ := node.Value.(*ast.CompositeLit)
			if key, ok := node.Key.(*ast.Ident); ok && (key.Name == "Tools" || key.Name == "FailClosed") && list != nil && len(list.Elts) > 0 && text(list.Elts[0]) != "" {
				found = append(found, "lists tools by name in "+key.Name)
			}
		case *ast.BasicLit:
			if s := text(node); hostWords.MatchString(s) || slices.Contains(tools, s) {
				found = append(found, "names a host or its tool in "+node.Value)
			}
			for owner, names := range ownTools {
				if owner != plugin && names.MatchString(text(node)) {
					found = append(found, "names a tool of "+owner)
				}
			}
		}
		return true
	})
	return found
}

func isTool(e ast.Expr) bool {
	field, ok := e.(*ast.SelectorExpr)
	if !ok || field.Sel.Name != "Tool" {
		return false
	}
	owner, ok := field.X.(*ast.Ident)
	return ok && (owner.Name == "call" || owner.Name == "outcome")
}

// text returns the value of a string literal, or "".
func text(e ast.Expr) string {
	if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		value, _ := strconv.Unquote(literal.Value)
		return value
	}
	return ""
}

func TestPluginsKnowNoHost(t *testing.T) {
	const top = "../../../"
	for _, plugin := range []string{"agentext", "githubsearch", "githubtoolkit", "prgate", "secrets"} {
		err := filepath.WalkDir(top+plugin, func(path string, _ fs.DirEntry, err error) error {
			name := strings.TrimPrefix(filepath.ToSlash(path), top)
			forTests := strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testkit/") || strings.Contains(name, "/testdata/") || strings.Contains(name, "/scratch/")
			if strings.HasSuffix(name, ".go") && !forTests && knowsAgents[name] == "" {
				for _, fault := range faults(t, plugin, path, nil) {
					t.Errorf("%s %s; use package agent or toolcall", name, fault)
				}
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestEachKindOfFaultIsFound(t *testing.T) {
	for _, code := range []string{
		`os.Getenv("DSH_HOME")`, `say("Restart DSH.")`, `say("Edit cordis.patch.yml")`, `use("terminal_send")`, `use("request_secret")`,
		`use(call.Tool == "bash")`, `switch call.Tool {}`, `use(host.Program != "dsh")`, `use(plugin.Guard{Tools: []string{"write"}})`,
	} {
		if len(faults(t, "prgate", "sample.go", "package p; func f() { "+code+" }")) != 1 {
			t.Errorf("%s was not found once", code)
		}
	}
}
