package main

import (
	"context"
	"os"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type Config struct {
	Greeting string `json:"greeting" default:"Hello" doc:"The first word."`
}

type Input struct {
	Name string `json:"name" doc:"Whom to greet."`
}

func (c Config) greet(_ context.Context, _ plugin.Caller, in Input) (plugin.Result, error) {
	return plugin.Result{Text: c.Greeting + ", " + in.Name}, nil
}

func features(c Config) (plugin.Features, error) {
	return plugin.Features{Tools: []plugin.Tool{plugin.NewTool("greet", "Greet someone.", c.greet)}}, nil
}

func main() {
	os.Exit(plugin.Plugin[Config]{Name: "greet", New: features}.Main())
}
