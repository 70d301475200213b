package config_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dshplugins/dsh-plugins/shared/config"
)

func utf16(t *testing.T, order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestParseYAMLAsPeopleSaveIt(t *testing.T) {
	const clean = "deny:\n  - \"*.pem\"\n  - docs/é.md\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := map[string][]string{"deny": {"*.pem", "docs/é.md"}}
	for name, text := range map[string]string{
		"clean":       clean,
		"BOM":         "\ufeff" + clean,
		"CRLF":        crlf,
		"CR":          strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":    utf16(t, unicode.LittleEndian, unicode.UseBOM, crlf),
		"UTF-16BE":    utf16(t, unicode.BigEndian, unicode.UseBOM, clean),
		"blank lines": "\n\n" + strings.ReplaceAll(clean, "\n", "  \n\n"),
		"markers":     "---\n" + clean + "---\n",
	} {
		var got map[string][]string
		node, err := config.ParseYAML([]byte(text))
		if err == nil {
			err = node.Decode(&got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	if node, err := config.ParseYAML([]byte("# only a comment\n")); node != nil || err != nil {
		t.Errorf("an empty file gave %v, %v", node, err)
	}
}

func TestParseYAMLNamesTheCause(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"deny:\n  - a\n  - *.pem\n", 3, "quotes"},
		{"deny:\r\n  - a\r\n  - **/*.pem\r\n", 3, "quotes"},
		{"deny:\r  - a\r  - *.pem\r", 3, "quotes"},
		{"deny: [a, *.pem]\n", 1, "quotes"},
		{"allow: [a]\ndeny:\u00a0[b]\naudit: true\n", 2, "no-break space"},
		{"allow: [a]\ndeny:\u00a0\n  - b\n", 2, "no-break space"},
		{"a:\n  deny:\u00a0[b]\n  allow: [c]\n", 2, "no-break space"},
		{"deny:\u00a0[b]\n", 1, "no-break space"},
		{"deny:\n\u00a0\u00a0- b\n", 2, "no-break space"},
		{"deny:\n  -\u00a0b\n", 2, "no-break space"},
		{"deny: [a,\u00a0b]\n", 1, "no-break space"},
		{"deny:\n  - a\n  - b\u00a0\n", 3, "no-break space"},
		{"a: x\u00a0y\nb: '\u00a0' #\u00a0\nc: !d\n", 3, "quotes"},
		{"x: 1\ndeny:\n  - *secret\n", 3, "quotes"},
		{"x: 1\ndeny: [src/*.{js,ts}]\n", 2, "quotes"},
		{"x: 1\ndeny:\n  - a\n  - b\n  - {src,lib}/**\n", 5, "quotes"},
		{"deny:\n  - !src/**\n", 2, "quotes"},
		{"deny:\n  - @scope/x\n", 2, "quotes"},
		{"deny:\n\t- a\n", 2, "tab"},
		{"x: 1\ndeny: [\"src\\dist\"]\n", 2, "single quotes"},
		{"a: 1\n---\nb: 2\n", 2, "second YAML document"},
		{utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, "a: 1\n"), 1, "save the file as UTF-8"},
		{"a: 1\nb: caf\xe9\n", 2, "save the file as UTF-8"},
	} {
		_, err := config.ParseYAML([]byte(c.text))
		syntax, ok := errors.AsType[*config.SyntaxError](err)
		if !ok || syntax.Line != c.line || !strings.Contains(syntax.Cause, c.cause) || strings.Contains(syntax.Cause, "secret") {
			t.Errorf("ParseYAML(%q) gave %v; want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
	// A comment cannot change the meaning, whatever its encoding.
	if _, err := config.ParseYAML([]byte("# caf\xe9\na: 1\n")); err != nil {
		t.Errorf("a Latin-1 comment gave %v", err)
	}
}

func FuzzParseYAML(f *testing.F) {
	f.Add([]byte("deny:\n  - *.pem\n"))
	f.Add([]byte("\xff\xfea\x00:\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := config.ParseYAML(data); err != nil {
			if syntax, ok := errors.AsType[*config.SyntaxError](err); !ok || syntax.Line < 1 {
				t.Errorf("the error %v has no line", err)
			}
		}
	})
}
