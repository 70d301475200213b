package catalog

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/agentext/internal/prompt"
	"github.com/dshplugins/dsh-plugins/agentext/internal/testtree"
)

func finder(t testing.TB, top string, env map[string]string, extra ...string) *Finder {
	t.Helper()
	return NewFinder(filepath.Join(top, "home"), func(name string) string { return env[name] }, extra)
}

func discover(t testing.TB, files testtree.Files) (c *Catalog, top string) {
	t.Helper()
	top = testtree.New(t, files)
	return finder(t, top, nil).Discover(filepath.Join(top, "project")), top
}

// loaded lists commands as "/name", then skills and rules, each with "@source".
func loaded(c *Catalog) string {
	var all []string
	for _, d := range c.Commands {
		all = append(all, "/"+d.Name+"@"+d.Root.Source)
	}
	for _, d := range c.Skills {
		all = append(all, d.Name+"@"+d.Root.Source)
	}
	for _, d := range c.Rules {
		all = append(all, d.Key+"@"+d.Root.Source)
	}
	return strings.ReplaceAll(strings.Join(all, " "), "@project-dsh", "")
}

// noted lists the notes as "file:fate", with "!" for a fault.
func noted(c *Catalog) string {
	var all []string
	for _, n := range c.Notes {
		all = append(all, filepath.Base(n.Path)+":"+string(n.Fate)+map[bool]string{true: "!"}[n.Fault])
	}
	return strings.Join(all, " ")
}

func TestDiscovery(t *testing.T) {
	const commands, skills, rules = "project/.dsh/commands/", "project/.dsh/skills/", "project/.dsh/rules/"
	for _, c := range []struct {
		name, dir     string
		env           map[string]string
		extra         []string
		files         testtree.Files
		loaded, noted string
	}{
		{name: "precedence", files: testtree.Files{
			commands + "a.md": "x", "project/.agents/commands/a.md": "x", "project/.agents/commands/b.md": "x", "home/.dsh/commands/b.md": "x",
			"home/.dsh/commands/c.md": "x", "home/.agents/commands/c.md": "x", "home/.agents/commands/d.md": "x", "project/.claude/commands/e.md": "x",
		}, loaded: "/a /b@project-agents /c@user-dsh /d@user-agents", noted: "c.md:shadowed b.md:shadowed a.md:shadowed"},
		{name: "a name declared twice in a folder is a fault", files: testtree.Files{commands + "x.md": "# /a", commands + "y.md": "# /a"}, loaded: "/a", noted: "y.md:shadowed!"},
		{name: "the variables replace the home folders", env: map[string]string{"DSH_HOME": "~/d", "DSH_AGENTS_HOME": "~/a"}, files: testtree.Files{
			"home/.dsh/commands/old.md": "x", "home/.agents/commands/old.md": "x", "home/d/commands/d.md": "x", "home/a/commands/a.md": "x",
			"home/d/skills/.system/s/SKILL.md": testtree.Skill("s"), "home/a/skills/.system/t/SKILL.md": testtree.Skill("t"),
		}, loaded: "/a@user-agents /d@user-dsh t@user-agents", noted: ".system:advice"},
		{name: "extra roots", extra: []string{".claude", ".github"}, files: testtree.Files{
			"home/.agents/commands/a.md": "x", "project/.claude/commands/a.md": "x", "home/.claude/commands/b.md": "x",
			"project/.github/prompts/c.prompt.md": "x", "project/.github/instructions/go.instructions.md": "---\napplyTo: '**/*.go'\n---\nx",
		}, loaded: "/a@user-agents /b@custom /c@custom go.instructions.md@custom", noted: "a.md:shadowed"},
		{name: "command names", files: testtree.Files{
			commands + "Deploy.MD": "x", commands + "kit.plan.md": "x", commands + "5-whys.md": "x", commands + "周报.md": "x", commands + "README.md": "x",
			commands + "e.md": "\n", commands + "t.md": "---\nname: My Title\n---\nx", commands + "h.md": "~~~\n# /no\n~~~\n# `/yes`: Caption",
		}, loaded: "/cmd-5-whys /deploy /kit-plan /t /yes /zhou-bao",
			noted: "5-whys.md:repaired Deploy.MD:repaired README.md:skipped e.md:skipped! kit.plan.md:repaired t.md:repaired 周报.md:repaired"},
		{name: "skill names and flags", files: testtree.Files{
			skills + "a/SKILL.MD": testtree.Skill("Title Case"), skills + "B_x/SKILL.md": testtree.Skill("Other Name"), skills + "notes.md": "x",
			skills + "f/SKILL.md": "---\nname: f\ndescription: x\ndisable-model-invocation: maybe\n---\n",
		}, loaded: "a other-name", noted: "SKILL.md:repaired SKILL.MD:repaired SKILL.md:skipped! notes.md:skipped"},
		{name: "rule forms", files: testtree.Files{
			rules + "a.mdc": "---\nglobs:\nalwaysApply: true\n---\nx", rules + "b.mdc": "---\nglobs:\n---\n---\nglobs: a/**\n---\nx",
			rules + "c.md": "---\npaths: ['a{', b/**]\n---\nx", rules + "d.md": "---\npaths: a/**\nx", rules + "e.md": testtree.Rule("*", "x"), rules + "f.md": "x",
		}, loaded: "a.mdc b.mdc c.md e.md", noted: "b.mdc:repaired c.md:repaired! d.md:skipped! e.md:advice f.md:skipped"},
		{name: "links are followed and counted once", files: testtree.Files{
			"project/.dsh/rules": "-> ../docs", "project/docs/z.md": testtree.Rule("a/**", "x"), "project/docs/a.md": "-> z.md",
			"project/kit/s/SKILL.md": testtree.Skill("s"), skills + "s": "-> ../../kit/s", "project/.agents/skills/s": "-> ../../kit/s",
			"project/kit/text.md": "x", commands + "linked.md": "-> ../../kit/text.md",
		}, loaded: "/linked s z.md", noted: "s:shadowed a.md:shadowed"},
		{name: "a project's link stays inside", files: testtree.Files{
			"private/a.md": "x", "project/.env": "x", "home/.dsh/notes.md": "x", "home/.dsh/rules/mine.md": "x",
			commands + "a.md": "-> ../../../private/a.md", commands + "b": "-> ../../../private", commands + "c.md": "-> ../../.env",
			commands + "d.md": "-> ../../../home/.dsh/notes.md", commands + "ok.md": "-> ../../../home/.dsh/rules/mine.md",
			"project/.agents/commands": "-> ../../private", "home/.agents/commands/own.md": "-> ../../../private/a.md",
		}, loaded: "/ok /own@user-agents", noted: "mine.md:skipped commands:skipped! a.md:skipped! b:skipped! c.md:skipped! d.md:skipped!"},
		{name: "a link above the root stays inside", files: testtree.Files{"private/commands/a.md": "x", "project/.dsh": "-> ../private"}, noted: "commands:skipped!"},
		{name: "loops and dead links", files: testtree.Files{
			commands + "a.md": "x", commands + "up": "-> ..", commands + "self": "-> self", commands + "gone.md": "-> no.md", commands + ".#a.md": "-> lock", rules + "r.md": testtree.Rule("a", "x"),
		}, loaded: "/a r.md", noted: "gone.md:skipped! self:skipped! up:skipped"},
		{name: "a bundle is one skill", files: testtree.Files{skills + "a/SKILL.md": testtree.Skill("a"), skills + "a/b/SKILL.md": testtree.Skill("b")}, loaded: "a"},
		{name: "a worktree stops at its .git file", dir: "project/tree", files: testtree.Files{
			commands + "main.md": "x", "project/tree/.git": "gitdir: ../.git", "project/tree/.dsh/commands/own.md": "x",
		}, loaded: "/own"},
		{name: "home is the project", dir: "home", files: testtree.Files{
			"home/.git/HEAD": "", "private/a.md": "x", "home/.dsh/commands/a.md": "-> ../../../private/a.md",
		}, loaded: "/a@user-dsh"},
		{name: "built-in commands win", files: testtree.Files{
			commands + "Plan.md": "x", commands + "gate.md": "x", commands + "ok.md": "x", commands + "s.md": "# /" + StatusCommand,
		}, loaded: "/ok", noted: "Plan.md:repaired Plan.md:shadowed! gate.md:shadowed! s.md:shadowed!"},
		{name: "colon, hint, byte order mark and glob string", files: testtree.Files{
			skills + "s.md": "---\nname: s\ndescription: Use: now\n---\n", commands + "c.md": "\ufeff---\r\nname: n\r\nargument-hint: [a] [b]\r\n---\r\nx",
			rules + "r.mdc": "---\nglobs: **/*.ts, **/*.js\n---\nx",
		}, loaded: "/n s r.mdc", noted: "c.md:repaired r.mdc:repaired s.md:repaired"},
		{name: "a subfolder gets the root's files", dir: "project/a/b", files: testtree.Files{commands + "a.md": "x", "project/a/b/x": ""}, loaded: "/a"},
		{name: "dependencies, depth and size", files: testtree.Files{
			skills + "node_modules/a/SKILL.md": testtree.Skill("a"), skills + ".curated/b/SKILL.md": testtree.Skill("b"),
			commands + "1/2/3/4/5/6/7/far.md": "x", commands + "big.md": strings.Repeat("x", maxFile+1), commands + "ok.md": strings.Repeat("x", maxFile),
		}, loaded: "/ok b", noted: "7:skipped! big.md:skipped! node_modules:advice"},
	} {
		t.Run(c.name, func(t *testing.T) {
			top := testtree.New(t, c.files)
			if c.dir == "" {
				c.dir = "project"
			}
			got := finder(t, top, c.env, c.extra...).Discover(filepath.Join(top, c.dir))
			if loaded(got) != c.loaded || noted(got) != c.noted {
				t.Errorf("loaded %q, noted %q\n%+v", loaded(got), noted(got), got.Notes)
			}
		})
	}
}

func TestCommandText(t *testing.T) {
	for _, c := range []struct{ file, arguments, text, description, hint string }{
		{"Fix $ARGUMENTS, then $ARGUMENTS.", " a $ARGUMENTS", "Fix a $ARGUMENTS, then a $ARGUMENTS.", "Fix $ARGUMENTS, then $ARGUMENTS.", "[arguments]"},
		{"# /c - Cut it\n\nGo.\n", "now", "# /c - Cut it\n\nGo.\n\nArguments: now", "Cut it", "[arguments]"},
		{"---\ndescription: |\n  Two\n  lines\nargument-hint: [id]\n---\n\n  Go.\n", " ", "  Go.", "Two lines", "[id]"},
		// Prices stay text, and a typed value is not expanded again.
		{"# Costs\n$1, $5.00, $$, $ARGUMENTS", "$1", "# Costs\n$1, $5.00, $$, $1", "Costs", "[arguments]"},
	} {
		found, _ := discover(t, testtree.Files{"project/.dsh/commands/c.md": c.file})
		command := found.Command("c")
		message, err := command.Expand("", found.Project, c.arguments)
		if text := prompt.Instructions(message); err != nil || text != c.text || command.Description != c.description || command.Hint != c.hint {
			t.Errorf("%q: got %q, %v from %+v", c.file, text, err, command)
		}
	}
}

func TestSkillFields(t *testing.T) {
	c, top := discover(t, testtree.Files{"project/.agents/skills/team/s/SKILL.md": "---\nname: s\ndescription: D\nwhen_to_use: W\ndisable-model-invocation: yes\nmetadata:\n  n: 1\n---\n\nBody\n"})
	s := c.Skill("s")
	body, err := s.Body()
	got := fmt.Sprintln(s.Description, s.WhenToUse, s.ModelInvocable, s.UserInvocable, s.Metadata, s.Root.Source, s.Root.Rank, body, err)
	if got != "D W false true map[n:1] project-agents 201 Body <nil>\n" || s.Folder != filepath.Join(top, "project/.agents/skills/team/s") || c.Skill("t") != nil {
		t.Errorf("got %s in %s", got, s.Folder)
	}
}

func TestSkillThatDSHFindsWinsInItsRoot(t *testing.T) {
	c, top := discover(t, testtree.Files{"project/.dsh/skills/a/b/SKILL.md": testtree.Skill("s"), "project/.dsh/skills/z/SKILL.md": testtree.Skill("s")})
	if got := c.Skill("s").Folder; got != filepath.Join(top, "project/.dsh/skills/z") {
		t.Errorf("got %s", got)
	}
}

func TestFileThatBecomesALinkIsNotRead(t *testing.T) {
	c, top := discover(t, testtree.Files{"project/.dsh/commands/a.md": "x", "private.md": "secret"})
	testtree.Remove(t, top, "project/.dsh/commands/a.md")
	testtree.Write(t, top, testtree.Files{"project/.dsh/commands/a.md": "-> ../../../private.md"})
	if text, err := c.Command("a").Expand("", c.Project, ""); err == nil {
		t.Errorf("got %v", text)
	}
}

func TestUnused(t *testing.T) {
	top := testtree.New(t, testtree.Files{
		"project/.cursor/rules/a.mdc": "", "project/.github/workflows/a.yml": "", "project/.codex/skills/a.md": "",
		"project/.agents/skills/a.md": "", "project/.claude/skills": "-> ../.agents/skills", "home/.dsh/commands/a.md": "",
	})
	f := finder(t, top, map[string]string{"DSH_HOME": "~/elsewhere"}, ".codex")
	if got := f.Unused(f.Discover(filepath.Join(top, "project"))); !slices.Equal(got, []string{".cursor", "~/.dsh"}) {
		t.Errorf("got %q", got)
	}
}

func TestBadExtraRoots(t *testing.T) {
	for _, entry := range []string{"", "../other", ".claude/commands"} {
		top := testtree.New(t, testtree.Files{"project/.cursor/commands/a.md": "x"})
		c := finder(t, top, nil, entry, ".cursor").Discover(filepath.Join(top, "project"))
		if loaded(c) != "/a@custom" || noted(c) != "extraRoots:skipped!" {
			t.Errorf("%q: loaded %q, noted %q", entry, loaded(c), noted(c))
		}
	}
}

// FuzzFile holds that a file loads in a form that DSH accepts, or has a note.
func FuzzFile(f *testing.F) {
	f.Add(testtree.Skill("a"))
	f.Add(testtree.Rule("**/*.{a,b}", "# /x - y\n```\n"))
	top := testtree.New(f, nil)
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []string{"commands", "skills", "rules"} {
			testtree.Write(t, top, testtree.Files{"project/.dsh/" + kind + "/f.md": strings.ReplaceAll(text, "-> ", "")})
		}
		c := finder(t, top, nil).Discover(filepath.Join(top, "project"))
		count := len(c.Commands) + len(c.Skills) + len(c.Rules)
		for _, n := range c.Notes {
			if n.Fate == Skipped || n.Fate == Shadowed {
				count++
			}
		}
		if count != 3 ||
			slices.ContainsFunc(c.Commands, func(d *Command) bool { return !validCommand(d.Name) || d.Description == "" || d.Hint == "" }) ||
			slices.ContainsFunc(c.Skills, func(d *Skill) bool { return !validSkill(d.Name) || d.Description == "" }) {
			t.Fatalf("loaded %q, noted %q", loaded(c), noted(c))
		}
	})
}
