package judge

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// maxNesting bounds commands inside inline programs inside commands.
const maxNesting = 4

func (q *inquiry) shell(text, dir string) {
	if q.depth == maxNesting {
		q.tooLarge("Its programs and commands are nested too deeply.")
		return
	}
	// A wrapper that loads a dotenv file replaces whatever the command line assigned to a secret
	// variable. Only the variables that the text mentions can have been assigned.
	assigned := sync.OnceValue(func() []string {
		return slices.DeleteFunc(slices.Clone(q.names), func(name string) bool { return !strings.Contains(text, name) })
	})
	commands, err := shell.Parse(text, shell.Options{Dir: dir, Env: q.Env, Script: q.remoteScript, Unwrap: func(c *shell.Command) ([]shell.Word, []string) {
		if inner := q.unwrap(c); len(inner) > 0 {
			return inner, assigned()
		}
		return nil, nil
	}})
	q.commands, q.usedBy = append(q.commands, commands...), nil
	outer := q.remote
	q.depth++
	for _, c := range commands {
		if q.verdict.Decision != plugin.Deny {
			q.ifMissing, q.dirCut, q.remote = c.Absent, c.DirCut, cmp.Or(q.innermostRemote(c), outer)
			q.commandFiles(c)
			q.commandVariables(c)
			q.noteIgnores(c)
		}
	}
	q.depth--
	q.remote = outer
	skipped := errors.Is(err, shell.ErrSkipped)
	if skipped || err != nil && !errors.Is(err, shell.ErrLimit) { // at any other limit the shortened words were judged above
		q.unparsed(text, dir, "a command that cannot be checked", "It could not be checked: "+err.Error()+".")
	}
	if skipped {
		q.tooLarge("The reason: " + err.Error() + ".")
	}
}

// packageBinaries are the programs that are recognised after pnpm, yarn or bun, as in `yarn dotenv`.
var packageBinaries = []string{"dotenv", "dotenvx", "env-cmd", "secrets", "dsh-secrets", "cross-env", "node", "tsx", "rimraf"}

// unwrap returns the command that c runs, if c loads a dotenv file for it or runs it in a container.
func (q *inquiry) unwrap(c *shell.Command) (inner []shell.Word) {
	if r := q.remoteOf(c); r != nil && !r.joined {
		return r.command
	}
	const flags = "+ -e -f --file --env-file -v -c? --config --profile --agent"
	verb, rest := shift(shell.Getopt(c.Args, flags).Operands)
	switch {
	case isSecretsCLI(c) && verb.Text == "run":
		inner = shell.Getopt(rest, flags).Operands
		q.refuseOtherRegistry(c, c.Args[:len(c.Args)-len(inner)])
		for _, w := range inner {
			for _, v := range w.Vars {
				if q.isSecretVariable(v.Name) && !hasSecretsLoaded(c) {
					q.deny("The outer shell expands $%s before `secrets run` sets it. Put the command in single quotes: "+
						"secrets run -- sh -c 'CMD \"$%s\"'.", v.Name, v.Name)
				}
			}
		}
	case slices.Contains([]string{"dotenv", "dotenvx", "op"}, c.Name) && verb.Text == "run":
		inner = shell.Getopt(rest, flags).Operands
	case strings.HasPrefix(c.Name, "python") && len(c.Args) > 1 && c.Args[0].Text == "-m" && c.Args[1].Text == "dotenv":
		return c.Args[1:]
	case slices.Contains([]string{"pnpm", "yarn", "bun"}, c.Name) && slices.Contains(packageBinaries, verb.Text):
		return shell.Getopt(c.Args, flags).Operands
	case slices.Contains([]string{"dotenv", "dotenv-cli", "env-cmd", "godotenv"}, c.Name) && !slices.Contains([]string{"list", "get", "set", "unset"}, verb.Text):
		inner = shell.Getopt(c.Args, flags).Operands
	}
	return inner
}

// refuseOtherRegistry denies a run that is pointed at another registry, which would not know what to redact.
func (q *inquiry) refuseOtherRegistry(c *shell.Command, own []shell.Word) {
	moved := func(name string) bool { return c.Lookup(name).Text != q.Agent.Vars[name] }
	if names := slices.Sorted(maps.Keys(q.Agent.Vars)); shell.Getopt(own, "--file --config --profile --agent").Has("--config", "--profile", "--agent") || slices.ContainsFunc(names, moved) {
		q.deny("`secrets run` must use the registry of this %s. Leave out --agent, --config, --profile and %s.", q.Agent.Name, strings.Join(names, ", "))
	}
}

// personOnlyCommands lists the subcommands that weaken protection or take a value.
var personOnlyCommands = []string{"exclude", "forget", "set", "uninstall"}

func isSecretsCLI(c *shell.Command) bool {
	return c.Name == "secrets" || c.Name == "dsh-secrets" ||
		c.Name == shell.Hole && slices.ContainsFunc(c.Program.Vars, func(v shell.Var) bool { return strings.Contains(v.Name, "SECRETS") })
}

// hasSecretsLoaded reports whether c runs with the managed values in its environment.
func hasSecretsLoaded(c *shell.Command) bool {
	return slices.ContainsFunc(c.Via, func(w *shell.Command) bool {
		return isSecretsCLI(w) || slices.Contains([]string{"dotenv", "dotenv-cli", "dotenvx", "env-cmd", "godotenv", "op"}, w.Name) || loadsEnvFile(w)
	})
}

func loadsEnvFile(c *shell.Command) bool {
	return slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "--env-file") })
}

// displayName names c in a message. The text comes from the model, so it is kept short and plain.
func displayName(c *shell.Command) string {
	if c.Name == "" || len(c.Name) > 40 || strings.ContainsFunc(c.Name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "the command"
	}
	return c.Name
}

func callsRoute(text string) bool {
	if strings.Contains(text, "%") {
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
	}
	return strings.Contains(text, "/dsh-secrets.") && strings.Contains(text, "api/")
}

func (q *inquiry) refuseRoute() { q.refuseControl("Calling the /api/dsh-secrets routes") }
