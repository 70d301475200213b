package shell

// A wrapper is a program that runs the command in its operands.
type wrapper struct {
	verbs string // the subcommands that do so, between spaces; empty if it has none
	flags string // for Getopt
	skip  bool   // one operand comes before the command
	chdir string // flags that name the folder
	text  string // flags whose value is run by a shell
	inert string // flags with which nothing is run
	joins bool   // the operands are joined and run by a shell
	sets  bool   // NAME=value may come before the command
}

func wrapperOf(name string) (wrapper, bool) {
	var w wrapper
	switch name {
	case "env":
		w = wrapper{flags: "-u --unset -C --chdir -S --split-string -P -a --argv0", chdir: "-C --chdir", sets: true}
	case "cross-env":
		w = wrapper{sets: true}
	case "sudo":
		w = wrapper{
			flags: "-u --user -g --group -h --host -p --prompt -C --close-from -D --chdir -R --chroot -r --role -t --type -T -U",
			chdir: "-D --chdir", inert: "-l --list -e --edit -v --validate", sets: true,
		}
	case "doas":
		w = wrapper{flags: "-u -C"}
	case "su", "runuser":
		w = wrapper{flags: "-c --command -s --shell -g -u", text: "-c --command"}
	case "script":
		w = wrapper{flags: "-c --command", text: "-c --command", skip: true}
	case "timeout", "gtimeout":
		w = wrapper{flags: "-s --signal -k --kill-after", skip: true}
	case "nice":
		w = wrapper{flags: "-n --adjustment"}
	case "ionice":
		w = wrapper{flags: "-c --class -n --classdata", inert: "-p"}
	case "taskset", "chrt":
		w = wrapper{skip: true, inert: "-p"}
	case "nohup", "setsid", "builtin", "busybox", "toybox", "unbuffer", "chronic", "caffeinate", "noglob", "winpty", "corepack":
	case "time":
		w = wrapper{flags: "-f --format -o --output"}
	case "command":
		w = wrapper{inert: "-v -V"}
	case "exec":
		w = wrapper{flags: "-a"}
	case "stdbuf":
		w = wrapper{flags: "-i -o -e --input --output --error"}
	case "strace", "ltrace":
		w = wrapper{flags: "-e -o -p -s -u -E -P"}
	case "xvfb-run":
		w = wrapper{flags: "-n -s -e -f -w --server-args --server-num"}
	case "flock":
		w = wrapper{flags: "-w --wait --timeout -E --conflict-exit-code -c --command", text: "-c --command", skip: true}
	case "watch":
		w = wrapper{flags: "-n --interval -d?", joins: true}
	case "xargs":
		w = wrapper{flags: "-a --arg-file -d --delimiter -E -e? -I -i? -J -L -l? -n --max-args -P --max-procs -s --max-chars"}
	case "npx", "pnpx", "bunx":
		w = wrapper{flags: "-p --package -c --call -w --workspace --prefix", text: "-c --call"}
	case "npm":
		w = wrapper{verbs: "exec x", flags: "-p --package -c --call -w --workspace --prefix", text: "-c --call"}
	case "pnpm":
		w = wrapper{verbs: "exec dlx", flags: "-C --dir -F --filter --package", chdir: "-C --dir"}
	case "yarn":
		w = wrapper{verbs: "exec dlx", flags: "--cwd -p --package", chdir: "--cwd"}
	case "bun":
		w = wrapper{verbs: "x", flags: "-p --package"}
	case "uv":
		w = wrapper{
			verbs: "run", chdir: "--directory", inert: "-m --module",
			flags: "--with -w --with-requirements --with-editable -p --python --project --directory --package --extra --group --env-file --index",
		}
	case "uvx":
		w = wrapper{flags: "--from --with -p --python --env-file"}
	case "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx":
		w = wrapper{verbs: "run", flags: "-C --directory -P --project -e --environment --spec", chdir: "-C --directory"}
	case "conda", "mamba", "micromamba":
		w = wrapper{verbs: "run", flags: "-n --name -p --prefix --cwd", chdir: "--cwd"}
	case "bundle", "rbenv", "pyenv", "asdf":
		w = wrapper{verbs: "exec"}
	case "direnv":
		w = wrapper{verbs: "exec", skip: true}
	default:
		return w, false
	}
	return w, true
}
