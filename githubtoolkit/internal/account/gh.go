package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
)

// ghVersion returns gh's version, and fails if gh is missing or, under verifyGhVersion, too old.
func ghVersion(ctx context.Context, kit *action.Kit) (string, error) {
	out, err := kit.Run.Gh(ctx, "", "--version")
	if err != nil {
		return "", err
	}
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(out)
	if kit.Config.VerifyGhVersion && slices.Compare(numbers(version), numbers(kit.Config.MinGhVersion)) < 0 {
		return "", fmt.Errorf("gh is version %s, but minGhVersion is %s; upgrade gh, or set verifyGhVersion: false", cmp.Or(version, "unknown"), kit.Config.MinGhVersion)
	}
	return version, nil
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		n, _ := strconv.Atoi(part) // a missing version is the oldest
		parts = append(parts, n)
	}
	return parts
}

// ghScope adds the scopes without which gh refuses a token.
func ghScope(scope string) string {
	scopes := strings.Fields(strings.ReplaceAll(scope, ",", " "))
	for _, needed := range []string{"repo", "read:org"} {
		if !slices.Contains(scopes, needed) {
			scopes = append(scopes, needed)
		}
	}
	return strings.Join(scopes, " ")
}

// giveToGh passes the token on standard input.
func giveToGh(ctx context.Context, kit *action.Kit, host api.Host, token, protocol string, setUpGit bool) error {
	hostname := "--hostname=" + host.Name
	if _, err := kit.Run.Gh(ctx, token+"\n", "auth", "login", hostname, "--with-token"); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), token, "[token]"))
	}
	var err error
	if protocol != "" {
		_, err = kit.Run.Gh(ctx, "", "config", "set", "--host="+host.Name, "git_protocol", protocol)
	}
	if setUpGit && err == nil {
		_, err = kit.Run.Gh(ctx, "", "auth", "setup-git", hostname)
	}
	if err != nil {
		return fmt.Errorf("gh has the token, but %w", err)
	}
	return nil
}
