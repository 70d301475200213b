package command

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

type logOptions struct {
	session string
	denied  bool
}

func logCommand() plugin.Command[gate.Config] {
	o := new(logOptions)
	return plugin.Command[gate.Config]{
		Use: "log", Doc: "Show this project's ledger, oldest first", Run: o.run,
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&o.session, "session", "", "only conversations whose id holds this `text`")
			flags.BoolVar(&o.denied, "denied", false, "only refusals")
		},
	}
}

func (o *logOptions) run(_ context.Context, c gate.Config, t *plugin.Terminal) error {
	book := ledger.Open(toolcall.Root(t.Dir), c.LedgerPath)
	entries := []ledger.Entry{} // kept for --json only
	shown, session := 0, ""
	err := book.Read(func(line int, e ledger.Entry, damaged error) bool {
		switch {
		case damaged != nil:
			t.Notef("%s:%d: skipped: %v\n", book.File(), line, damaged)
		case !strings.Contains(e.Session+" "+e.Root, o.session), o.denied && e.Action != ledger.Denied:
		case t.JSON:
			entries = append(entries, e)
		default:
			if e.Session != session {
				session = e.Session
				t.Printf("Conversation %s\n", plugin.Printable(session))
			}
			printEntry(t, e)
			shown++
		}
		return true
	})
	switch {
	case err != nil:
		return err
	case t.JSON:
		return t.PrintJSON(map[string]any{"entries": entries})
	case shown == 0:
		t.Printf("No decisions to show in %s.\n", book.File())
	}
	return nil
}

func printEntry(t *plugin.Terminal, e ledger.Entry) {
	tone := plugin.Good
	switch {
	case e.Action == ledger.Denied || e.Action == ledger.Found:
		tone = plugin.Bad
	case e.MatchedBy != "" || len(e.ResidueKinds) > 0:
		tone = plugin.Warning
	}
	action, detail := e.Summary()
	t.Printf("  %s  %s  %s\n", e.Time.Local().Format(time.DateTime),
		t.Paint(tone, fmt.Sprintf("%-7s", plugin.Printable(action))), plugin.Printable(detail))
}
