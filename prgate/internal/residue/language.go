package residue

import (
	"bytes"
	"path"
	"strings"
)

type languageID uint8

const (
	javascript languageID = iota
	golang
	python
	rust
	java
	ruby
)

// A language pairs a syntax with its rules.
type language struct {
	id     languageID
	markup bool // the code is in <script> elements, or ERB's <% %>
	rules  func() *ruleIndex
}

// indented reports whether blocks show in the indentation and # starts a comment.
func (l *language) indented() bool { return l.id == python || l.id == ruby }

// baseName returns the last element of a slash or backslash path, in lower case.
func baseName(file string) string {
	return strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
}

// languageOf returns nil for a file in none of the languages.
func languageOf(file string, text []byte) *language {
	name := baseName(file)
	if lang := languageNamed(path.Ext(name)); lang != nil {
		return lang
	}
	if oneOf(name, "rakefile gemfile guardfile capfile vagrantfile") {
		return languageNamed(".rb")
	}
	if isProse(file) || !bytes.HasPrefix(text, []byte("#!")) {
		return nil
	}
	shebang, _, _ := strings.Cut(string(text[2:min(len(text), reach)]), "\n")
	for arg := range strings.FieldsSeq(shebang) {
		if lang := languageNamed(strings.TrimRight(baseName(arg), "0123456789.")); lang != nil {
			return lang
		}
	}
	return nil
}

// languageNamed looks up an extension or an interpreter.
func languageNamed(name string) *language {
	switch name {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", "node", "nodejs", "deno", "bun", "tsx", "ts-node", "zx":
		return &language{id: javascript, rules: javascriptIndex}
	case ".vue", ".svelte", ".html", ".htm":
		return &language{id: javascript, markup: true, rules: javascriptIndex}
	case ".go":
		return &language{id: golang, rules: goIndex}
	case ".py", ".pyi", ".pyw", "python", "pypy", "uv":
		return &language{id: python, rules: pythonIndex}
	case ".rs", "rust-script":
		return &language{id: rust, rules: rustIndex}
	case ".java", "java", "jbang":
		return &language{id: java, rules: javaIndex}
	case ".erb":
		return &language{id: ruby, markup: true, rules: rubyIndex}
	case ".rb", ".rake", ".gemspec", ".ru", "ruby", "jruby":
		return &language{id: ruby, rules: rubyIndex}
	}
	return nil
}

// isProse reports whether backticks in the file quote text.
func isProse(file string) bool {
	return oneOf(path.Ext(baseName(file)), ".md .mdx .markdown .rst .adoc .txt")
}

// isTestPath reports whether a folder or the file is named as tests usually are.
func isTestPath(file string) bool {
	for _, word := range strings.FieldsFunc(file, func(r rune) bool { return strings.ContainsRune(`/\._-`, r) }) {
		if oneOf(strings.ToLower(word), "test tests spec specs e2e cy conftest") ||
			endsWithAny(word, "Test Tests Spec IT") || strings.HasPrefix(word, "Test") {
			return true
		}
	}
	return false
}
