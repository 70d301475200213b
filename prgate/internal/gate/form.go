package gate

import (
	"encoding/json"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// formTool opens a form in which the person fills in a dotenv file. That write is
// theirs, so it is not judged, and the audit must not tell the model to undo it.
const formTool = "request_secret"

func (g *gate) beforeForm(call plugin.Call) plugin.Verdict {
	var args struct {
		File string `json:"env_file"`
	}
	_ = json.Unmarshal(call.Args, &args) // the tool refuses bad arguments itself
	project := g.judge.Project(call.Dir)
	r := project.Decide(call.Dir, args.File)
	name, _ := project.Name(r)
	return plugin.Verdict{Decision: plugin.Allow, Memo: memo{Root: project.Root(), Form: &write{Path: name, Real: r.Real, Stamp: stamp(r.Real)}}}
}

// afterForm notes the file as the person left it. The ledger gets no hash of their secrets.
func (g *gate) afterForm(caller plugin.Caller, root string, w write) {
	state := g.lock(caller)
	defer state.Unlock()
	if tree, now := state.Trees[root], stamp(w.Real); tree != nil && now != w.Stamp {
		tree.Filled[w.Path] = now
		state.Save()
	}
}
