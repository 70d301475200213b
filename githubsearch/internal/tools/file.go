package tools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v66/github"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/heading"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/lines"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

const (
	maxFileBytes = 100 << 20 // GitHub's API serves no more
	sniffBytes   = 8000      // as much as git looks at
)

func (t *tools) showFile(ctx context.Context, s *api.Session, r *report, data *contentsData, name string, to target.Target, item *github.RepositoryContent) error {
	stream, err := openFile(ctx, s, to, item)
	if err != nil {
		return err
	}
	defer stream.Close()
	text := bufio.NewReaderSize(decoded(stream), 32<<10)
	head, err := text.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	heading := fmt.Sprintf("%s %s\n%s", name, quote.Line(data.HTMLURL, 5000), counted(data.Size, "byte"))
	if len(head) == 0 {
		r.add("%s: the file is empty.", heading)
		return nil
	}
	if mediaType, binary := sniff(head); binary {
		data.Type = "binary"
		r.add("%s: a binary file (%s), so its content is not shown.", heading, mediaType)
		return nil
	}
	excerpt, err := lines.Take(text, to.StartLine, to.EndLine, t.config.FileMaxChars)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge("more than its stated size")
	} else if err != nil {
		return err
	}
	if excerpt.Total < 0 { // a streamed file is not read on just to count
		if inlined, _ := item.GetContent(); inlined != "" {
			excerpt.Total = lines.Count(decoded(strings.NewReader(inlined)))
		}
	}
	valid := utf8.ValidString(excerpt.Text)
	excerpt.Text = strings.ToValidUTF8(excerpt.Text, "\ufffd")
	data.Content, data.Truncated = excerpt.Text, excerpt.Cut
	if err := showExcerpt(r, heading, excerpt); err != nil {
		return err
	}
	if isMarkdown(to.Path) {
		r.markdown(excerpt.Text)
	}
	if !valid {
		r.add("The file is not UTF-8, so some of its bytes are shown as U+FFFD.")
	}
	if strings.HasPrefix(excerpt.Text, "version https://git-lfs.github.com/spec/") {
		r.add("This is a Git LFS pointer; the file that it stands for cannot be read here.")
	}
	if n := quote.Hidden(excerpt.Text); n > 0 {
		r.add("Caution: this text holds %s that a person would not see, left as they are.", counted(n, "hidden character"))
	}
	return nil
}

func isMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx", ".rmd"}, strings.ToLower(path.Ext(file)))
}

// sectionOf narrows a target to the lines under the heading that its anchor names.
func sectionOf(r *report, to target.Target, item *github.RepositoryContent) target.Target {
	if !isMarkdown(to.Path) {
		r.add("The link's anchor %.200q was not understood: it names no lines, and headings are found only in Markdown.", to.Anchor.Name)
		return to
	}
	content, _ := item.GetContent() // empty for a file too large to be inlined
	source, _ := io.ReadAll(decoded(strings.NewReader(content)))
	first, last := heading.Section(source, to.Anchor.Name)
	switch {
	case first > 0:
		r.add("The link points to the section %.200q. For the whole file, add startLine 1.", to.Anchor.Name)
		to.StartLine, to.EndLine = first, last
	case item.GetSize() > heading.MaxBytes:
		r.add("The link's heading %.200q was not found; a file over %d KiB is not searched to its end.", to.Anchor.Name, heading.MaxBytes>>10)
	default:
		r.add("The link's anchor %.200q names no heading of this file.", to.Anchor.Name)
	}
	return to
}

func decoded(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
}

// openFile streams a file that is too large for the API to have inlined.
func openFile(ctx context.Context, s *api.Session, to target.Target, item *github.RepositoryContent) (io.ReadCloser, error) {
	if item.GetSize() > maxFileBytes {
		return nil, tooLarge(counted(item.GetSize(), "byte"))
	}
	if item.Content == nil || *item.Content == "" {
		if item.GetSize() == 0 {
			return http.NoBody, nil
		}
		stream, err := s.Raw(ctx, to.Contents())
		return http.MaxBytesReader(nil, stream, maxFileBytes), err
	}
	content, err := item.GetContent()
	if err != nil {
		return nil, api.ErrMisshapen()
	}
	return io.NopCloser(strings.NewReader(content)), nil
}

func tooLarge(size string) error {
	return api.Errorf(api.FileTooLarge, "the file has %s, and the limit is %d MiB. Clone the repository to read it.", size, maxFileBytes>>20)
}

// sniff trusts a signature only on bytes that are not text anyway: "BM" may start a sentence.
func sniff(head []byte) (mediaType string, binary bool) {
	mediaType = http.DetectContentType(head)
	isText := strings.HasPrefix(mediaType, "text/")
	if bytes.IndexByte(head, 0) >= 0 {
		return map[bool]string{true: "application/octet-stream", false: mediaType}[isText], true
	}
	if len(head) == sniffBytes { // it may end inside a character
		head = bytes.TrimRightFunc(head, func(r rune) bool { return r == utf8.RuneError })
	}
	return mediaType, !isText && !utf8.Valid(head)
}
