package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// Result returns a message in both forms: for a host that can run its commands and read its files, and for one that cannot.
func Result(m Message) plugin.SlashResult {
	result := plugin.SlashResult{Prompt: Instructions(m)}
	if len(m.Files) > 0 || slices.ContainsFunc(m.Parts, func(p plugin.Part) bool { return p.Shell }) {
		result.Inline = &m
	}
	return result
}

// Instructions returns the prompt as a message that tells the model to read the files
// and run the commands first, with its own tools.
func Instructions(in Message) string {
	var steps, body strings.Builder
	if len(in.Files) > 0 {
		steps.WriteString("Read these files with your read tool, or list them if they are folders:\n")
		for _, path := range in.Files {
			fmt.Fprintf(&steps, "- %q\n", path)
		}
		steps.WriteString("\n")
	}
	count := 0
	for _, part := range in.Parts {
		if !part.Shell {
			body.WriteString(part.Text)
			continue
		}
		count++
		fence := "```"
		for strings.Contains(part.Text, fence) {
			fence += fence
		}
		fmt.Fprintf(&steps, "Run command %d with your shell tool, exactly as written:\n%ssh\n%s\n%s\n\n", count, fence, part.Text, fence)
		fmt.Fprintf(&body, "[output of command %d]", count)
	}
	if steps.Len() == 0 {
		return body.String()
	}
	return "Do these steps first. If one is refused or fails, go on without it and do not work around it.\n\n" +
		steps.String() + "Then carry out this request:\n\n" + body.String()
}
