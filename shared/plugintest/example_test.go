package plugintest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func Example() {
	publish := plugin.NewWriteTool("publish", "Publish the site.", func(context.Context, plugin.Caller, struct{}) (plugin.Plan, error) {
		act := func(context.Context) (plugin.Result, error) { return plugin.Result{Text: "Published."}, nil }
		return plugin.Plan{Question: "Publish the site?", Act: act}, nil
	})
	site := plugin.Plugin[struct{}]{Name: "site", New: func(struct{}) (plugin.Features, error) {
		return plugin.Features{Tools: []plugin.Tool{publish}}, nil
	}}

	// In a test, pass its own t. An example has none, so this one borrows a benchmark's.
	testing.Benchmark(func(t *testing.B) {
		if t.N > 1 {
			return
		}
		dsh := plugintest.Start(t, site, "")
		dsh.Answer = plugintest.Yes
		fmt.Println(dsh.Call("publish", nil).Text, dsh.Questions())
	})
	// Output: Published. [Publish the site?]
}
