// Idleplugin takes the place of a plugin's binary in the benchmark. It declares what that plugin
// declares and does nothing, so it shows what DSH, the adapter and the pipes cost by themselves.
//
// Its results, by method, are in a JSON file with the program's name plus ".json". A step gets a lull,
// as it does from agentext with no rule pending. Any other request gets a verdict that allows, which also
// reads as nothing to redact and nothing to say.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"syscall"
)

func main() {
	var results map[string]json.RawMessage
	recorded, err := os.ReadFile(os.Args[0] + ".json")
	if err == nil {
		err = json.Unmarshal(recorded, &results)
	}
	if err != nil {
		log.Fatal(err)
	}
	// As in the kit, Go's poller waits for input, since a blocking read keeps its monitor thread busy.
	if err := syscall.SetNonblock(syscall.Stdin, true); err != nil {
		log.Fatal(err)
	}
	for in := json.NewDecoder(os.NewFile(uintptr(syscall.Stdin), "input")); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Event   string
				Context struct{ Cwd json.RawMessage }
			}
		}
		if in.Decode(&request) != nil {
			return
		}
		result, ok := results[request.Method]
		if request.Params.Event == "step" {
			result = fmt.Appendf(nil, `{"lull":{"root":%s}}`, request.Params.Context.Cwd)
		} else if !ok {
			result = json.RawMessage(`{"decision":"allow"}`)
		}
		if request.ID != nil {
			_, _ = fmt.Fprintf(os.Stdout, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result) // the input ends too
		}
	}
}
