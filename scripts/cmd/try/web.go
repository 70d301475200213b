package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cli/browser"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// serve runs the web UI on dir until it is interrupted.
func serve(t harness.T, plugins []string, dir string, open bool) {
	// The agent works as the person, so it keeps their environment, but not their DSH home.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DSH_HOME=") || strings.HasPrefix(entry, "DSH_PLUGINS_")
	})
	dsh := harness.New(t, harness.Options{Profile: harness.Web, Plugins: plugins, Env: env, Live: true})
	dsh.API("workspace.create", map[string]string{"path": dir}, nil)

	fmt.Printf("\nDSH is at %s, on %s, with %s.\n", dsh.URL(), dir, strings.Join(plugins, ", "))
	if os.Getenv("DEEPSEEK_API_KEY") == "" {
		fmt.Println("DEEPSEEK_API_KEY is not set, so the page will ask for a key.")
	}
	fmt.Println("Press Ctrl-C to stop. The scratch DSH home and its conversations are then deleted.")
	if open {
		if err := browser.OpenURL(dsh.URL()); err != nil {
			fmt.Println("No browser could be started; open the address yourself.")
		}
	}
	dsh.Wait()
}
