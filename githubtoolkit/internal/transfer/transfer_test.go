package transfer

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAFileThatChangesIsNeverSentWhole(t *testing.T) {
	original := strings.Repeat("a", 100_000)
	for name, c := range map[string]struct {
		now     string
		changed bool
	}{
		"same": {original, false}, "appended to": {original + "more", false},
		"first byte": {"b" + original[1:], true}, "last byte": {original[1:] + "b", true}, "shorter": {original[1:], true},
	} {
		path := filepath.Join(t.TempDir(), "asset")
		must(t, os.WriteFile(path, []byte(original), 0o600))
		source, err := Inspect(t.Context(), path)
		must(t, err)
		body, err := source.Open()
		must(t, err)
		must(t, os.WriteFile(path, []byte(c.now), 0o600))
		sent, err := io.ReadAll(body)
		must(t, body.Close())
		if errors.Is(err, ErrChanged) != c.changed || c.changed && len(sent) == len(original) || !c.changed && string(sent) != original {
			t.Errorf("%s: %d bytes sent, error %v", name, len(sent), err)
		}
	}
}

func TestSave(t *testing.T) {
	abc := Content{3, "sha256:BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD"}
	for name, c := range map[string]struct {
		body            io.Reader
		want            Content
		existing, after string
	}{
		"verified":       {strings.NewReader("abc"), abc, "", "abc"},
		"no digest":      {strings.NewReader("xyz"), Content{Size: 3}, "", "xyz"},
		"wrong digest":   {strings.NewReader("abd"), abc, "", ""},
		"too short":      {strings.NewReader("ab"), Content{Size: 3}, "", ""},
		"too long":       {strings.NewReader("abcd"), abc, "", ""},
		"broken":         {io.MultiReader(strings.NewReader("abc"), iotest.ErrReader(io.ErrUnexpectedEOF)), abc, "", ""},
		"already exists": {strings.NewReader("abc"), abc, "mine", "mine"},
	} {
		dir, err := os.OpenRoot(t.TempDir())
		must(t, err)
		if c.existing != "" {
			must(t, dir.WriteFile("asset", []byte(c.existing), 0o600))
		}
		err = Save(dir, "asset", c.body, c.want)
		after, _ := dir.ReadFile("asset")
		files, _ := os.ReadDir(dir.Name())
		if string(after) != c.after || len(files) != min(1, len(c.after)) || (err != nil) != (c.after == c.existing) {
			t.Errorf("%s: %q, %d files, error %v", name, after, len(files), err)
		}
		must(t, dir.Close())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
