package plugin_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A whole plugin: this is the body of its main function.
func Example() {
	type Config struct {
		Greeting string `json:"greeting" default:"Hello" doc:"The first word."`
	}
	type Input struct {
		Name string `json:"name" doc:"Whom to greet."`
	}
	os.Exit(plugin.Plugin[Config]{Name: "greet", New: func(c Config) (plugin.Features, error) {
		greet := func(_ context.Context, _ plugin.Caller, in Input) (plugin.Result, error) {
			return plugin.Result{Text: c.Greeting + ", " + in.Name}, nil
		}
		return plugin.Features{Tools: []plugin.Tool{plugin.NewTool("greet", "Greet someone.", greet)}}, nil
	}}.Main())
}

func ExamplePrintable() {
	fmt.Println(plugin.Printable("report\u202egpj.exe\x1b[2J"))
	// Output: report\u202egpj.exe\x1b[2J
}
