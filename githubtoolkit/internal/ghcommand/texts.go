package ghcommand

import (
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// Texts returns where the text that a command sends comes from: the files that gh reads, with
// "-" for standard input, and the values that are given as arguments. It leaves out
// attachments, and the commands whose input is a secret.
func (e Effect) Texts(args []shell.Word) (files, values []shell.Word) {
	if strings.HasPrefix(e.Command, "gh secret") || strings.HasPrefix(e.Command, "gh auth") {
		return nil, nil
	}
	switch e.Command {
	case "gh api", "gh workflow run":
		given := shell.Getopt(args, "-F --field -f --raw-field --input -H --header -q --jq -X --method -t --template -r --ref -R --repo")
		for _, field := range given.Values("-F", "--field") {
			if _, value, _ := strings.Cut(valueOf(field), "="); strings.HasPrefix(value, "@") {
				files = append(files, shell.Word{Text: value[1:]})
			}
		}
		if e.Command != "gh api" && given.Has("--json") {
			files = append(files, shell.Word{Text: "-"})
		}
		return append(files, given.Values("--input")...), given.Values("-F", "--field", "-f", "--raw-field")
	case "gh gist create", "gh gist new":
		operands := shell.Getopt(args, "-d --desc -f --filename").Operands
		if files = operands[min(2, len(operands)):]; len(files) == 0 {
			files = []shell.Word{{Text: "-"}}
		}
		return slices.Clip(files), nil
	}
	given := shell.Getopt(args, "-F --body-file --notes-file --from-file -b --body -n --notes -t --title --subject --comment -A -B -H -R -T -l")
	for _, file := range given.Values("-F", "--body-file", "--notes-file", "--from-file") {
		files = append(files, shell.Word{Text: valueOf(file)})
	}
	return files, given.Values("-b", "--body", "-n", "--notes", "-t", "--title", "--subject", "--comment")
}
