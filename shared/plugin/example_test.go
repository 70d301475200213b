package plugin_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A tool that removes a file, once the person has agreed.
func ExampleNewWriteTool() {
	type Input struct {
		Path string `json:"path" doc:"The file to remove."`
	}
	remove := plugin.NewWriteTool("remove", "Remove a file.", func(_ context.Context, caller plugin.Caller, in Input) (plugin.Plan, error) {
		path, err := caller.Resolve(in.Path)
		return plugin.Plan{
			Question: "Remove " + path + "?",
			Writes:   []string{path},
			Act:      func(context.Context) (plugin.Result, error) { return plugin.Result{Text: "Removed."}, os.Remove(path) },
		}, err
	})
	os.Exit(plugin.Plugin[struct{}]{Name: "tidy", New: func(struct{}) (plugin.Features, error) {
		return plugin.Features{Tools: []plugin.Tool{remove}}, nil
	}}.Main())
}

func ExamplePrintable() {
	fmt.Println(plugin.Printable("report\u202egpj.exe\x1b[2J"))
	// Output: report\u202egpj.exe\x1b[2J
}
