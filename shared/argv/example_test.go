package argv_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/argv"
)

func Example() {
	r, err := argv.Run(context.Background(), argv.Command{
		Args:    []string{"git", "stripspace"},
		Stdin:   strings.NewReader("\n\nFix the build   \n\n\n"),
		Timeout: 30 * time.Second,
	})
	if err != nil {
		fmt.Println(err) // git is missing or took too long
		return
	}
	fmt.Printf("exit %d: %q\n", r.ExitCode, r.Stdout)
	// Output: exit 0: "Fix the build\n"
}
