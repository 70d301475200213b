// Package agent describes the coding agent that hosts a plugin: its name, and where it
// keeps things. A plugin takes these from here, and so needs no change for a new agent.
package agent

import (
	"os"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/internal/agentid"
)

// An Agent is one host. Paths are absolute unless a field says otherwise, and are left
// out or empty if they lie in a home folder that is unknown.
type Agent struct {
	Name    string // for messages
	Program string // its command, whose subcommand "plugin" adds and removes plugins; also its ID

	Home        string   // the folder of its own files
	Dotenv      string   // the person's file of variables that it loads, if it has one
	Credentials []string // the files in which it keeps its keys
	Settings    []string // the files and folders that configure it and its plugins

	// Data holds a folder for each plugin, named as its bundle. It is the same for
	// every agent, so what the person stores through one is there in the others.
	Data string
	// Config holds a YAML file for each plugin, and Installs a folder. Both are empty
	// for DSH, which keeps those in its profiles.
	Config, Installs string
	// Vars has the environment variables that move Home, Data or Config, each with the value in effect.
	Vars map[string]string

	// Folders hold the person's commands, skills and rules, in order of precedence.
	Folders []Folder
	// Loads is what it gives the model by itself, and a plugin must not send again.
	Loads Loads

	// HookProcesses reports that it starts a new process for each hook. Otherwise one serves them all.
	HookProcesses bool
	// InShell reports whether this process was started from the model's shell, in any agent.
	InShell bool
}

// Loads names the files that an agent reads without any plugin.
type Loads struct {
	// Paths are its folders of commands, skills or rules, and single files of rules. Each is
	// absolute, or relative to any folder of a project.
	Paths []string
	// Instructions are the names that it looks for in the conversation's folder and above.
	Instructions []string
	// FirstOnly means that a name counts only if no earlier one is found. Below means that it
	// also reads them in the other folders where the model works.
	FirstOnly, Below bool
}

// A Folder has the subfolders commands, skills and rules.
type Folder struct {
	Path   string // relative to the project's root, or absolute for one of the person's own
	Source string // the agent's label for the skills from there
	Rank   int    // the agent's rank for those skills; lower wins
	Own    string // a folder in skills that belongs to the agent, or empty
}

// Current returns the agent that this process works for. It reads only the environment.
func Current() Agent {
	home, _ := os.UserHomeDir()
	return Find(home, os.Getenv)
}

// Find is [Current] for a given home folder, which may be empty, and environment.
func Find(home string, getenv func(string) string) (a Agent) {
	switch e := (environment{home, getenv}); getenv(agentid.Variable) {
	case agentid.Claude:
		a = e.claude()
	case agentid.Codex:
		a = e.codex()
	default:
		a = e.dsh()
	}
	a.InShell = slices.ContainsFunc(agentid.All(), func(id string) bool { return agentid.InShell(id, getenv) })
	return a
}
