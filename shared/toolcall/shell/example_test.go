package shell_test

import (
	"fmt"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

func ExampleParse() {
	commands, err := shell.Parse(`verb=push; timeout 60 sh -c "git -C api $verb origin"`, shell.Options{})
	if err != nil {
		fmt.Println(err)
	}
	for _, c := range commands {
		if git, ok := c.Git(); ok {
			fmt.Println(git.Subcommand, "through", c.Via[0].Name, "and", c.Via[1].Name)
		}
	}
	// Output: push through timeout and sh
}

func ExampleGetopt() {
	commands, _ := shell.Parse(`sed -ni.bak -e 's/a/b/p' notes.txt`, shell.Options{})
	args := shell.Getopt(commands[0].Args, "-e -f -i?")
	fmt.Println(args.Has("-n"), args.Values("-i")[0].Text, args.Operands[0].Text)
	// Output: true .bak notes.txt
}

func ExampleScan() {
	commands, _ := shell.Parse(`python3 -c 'name = "out.txt"; open(name, "w")'`, shell.Options{})
	program, _ := commands[0].Inline()
	for _, lit := range shell.Scan(program.Language, program.Source.Text).Literals {
		if lit.Call != nil && lit.Arg == 0 {
			fmt.Println(lit.Call.Name, lit.Call.Args)
		}
	}
	// Output: open [out.txt w]
}
