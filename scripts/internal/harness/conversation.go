package harness

import (
	"encoding/json"
	"slices"
	"time"
)

// A Conversation is a DSH session in which the caller plays the model.
type Conversation struct {
	Session  string     // DSH's id for it
	Requests []*Request // what the model has been sent, oldest first

	dsh     *DSH
	lane    *lane
	process *process
	idle    <-chan struct{} // on the web, receives when a turn ends
	waiting *Request        // not yet answered
	sent    []string        // ids of the calls in flight
}

// Call makes one call and returns its result.
func (c *Conversation) Call(call Call) Result {
	c.dsh.t.Helper()
	c.Send(call)
	return c.Receive()[0]
}

// Send makes calls in one step, without waiting for them. Follow it with [Conversation.Receive].
func (c *Conversation) Send(calls ...Call) {
	c.dsh.t.Helper()
	var encoded []any
	c.sent = nil
	for i, call := range calls {
		if call.Args == nil {
			call.Args = Args{}
		}
		args, err := json.Marshal(call.Args)
		check(c.dsh.t, err)
		id := c.dsh.model.register(call)
		c.sent = append(c.sent, id)
		encoded = append(encoded, map[string]any{
			"index": i, "id": id, "type": "function",
			"function": map[string]string{"name": call.Tool, "arguments": string(args)},
		})
	}
	c.reply(map[string]any{"content": "", "tool_calls": encoded})
}

// Receive waits for the results of the last [Conversation.Send], in its order.
func (c *Conversation) Receive() []Result {
	c.dsh.t.Helper()
	c.Await()
	messages := c.waiting.Messages
	var results []Result
	for _, id := range c.sent {
		at := slices.IndexFunc(messages, func(m Message) bool { return m.CallID == id })
		if at < 0 {
			c.dsh.t.Fatalf("the model was given no result for %s in:\n%+v", id, messages)
		}
		result := c.dsh.model.result(id)
		result.Text = messages[at].Content
		for _, message := range messages[at:] {
			if message.Role == "user" {
				result.Notices = append(result.Notices, message.Content)
			}
		}
		results = append(results, result)
	}
	return results
}

// Subagent delegates to a subagent, whose model is played by work, and returns the parent's result.
func (c *Conversation) Subagent(work func(child *Conversation)) Result {
	c.dsh.t.Helper()
	child := &Conversation{dsh: c.dsh, lane: c.dsh.model.newLane(), process: c.process}
	c.Send(Tool("subagent", Args{"description": "Do a part", "prompt": child.lane.prompt(defaultPrompt), "run_in_background": false}))
	child.Await()
	work(child)
	child.reply(map[string]any{"content": "My part is done."})
	return c.Receive()[0]
}

// Say gives the model's final answer. It reports true if DSH comes back with
// more for the model to answer, and false once the turn has ended.
func (c *Conversation) Say(text string) (more bool) {
	c.dsh.t.Helper()
	c.reply(map[string]any{"content": text})
	return c.next()
}

// End finishes the turn, which must succeed. A headless DSH has then exited.
func (c *Conversation) End() {
	c.dsh.t.Helper()
	if c.Say("Done.") {
		c.dsh.t.Fatalf("the turn went on after the final answer: %+v", c.waiting.Messages[len(c.waiting.Messages)-1])
	}
}

// Prompt starts another turn of an idle conversation on the web.
func (c *Conversation) Prompt(text string) {
	c.dsh.t.Helper()
	content := []any{map[string]string{"type": "text", "text": c.lane.prompt(text)}}
	c.dsh.API("session.prompt", map[string]any{"sessionId": c.Session, "mode": "queue", "content": content}, nil)
	c.Await()
}

// Commands returns the names in an open conversation's / menu, on the web.
func (c *Conversation) Commands() []string {
	c.dsh.t.Helper()
	var listed []struct{ Name string }
	c.dsh.API("commands/list", map[string]any{"args": map[string]string{"agentId": c.Session}}, &listed)
	names := make([]string, len(listed))
	for i, command := range listed {
		names[i] = command.Name
	}
	return names
}

// Slash runs a line such as "/compact" in an idle conversation on the web, and
// returns what the person is shown. If it starts a turn, follow it with [Conversation.Await].
func (c *Conversation) Slash(line string) string {
	c.dsh.t.Helper()
	var ran struct{ Result struct{ Kind, Text string } }
	c.dsh.API("commands/execute", map[string]any{"args": map[string]any{"agentId": c.Session, "line": line, "images": []any{}}}, &ran)
	if ran.Result.Kind != "success" {
		c.dsh.t.Fatalf("%s gave %+v", line, ran.Result)
	}
	return ran.Result.Text
}

// Last returns the newest request to the model.
func (c *Conversation) Last() *Request { return c.Requests[len(c.Requests)-1] }

func (c *Conversation) reply(delta map[string]any) {
	c.dsh.t.Helper()
	if c.waiting == nil {
		c.dsh.t.Fatalf("DSH is not waiting for the model: the turn has ended, or a Send lacks its Receive")
	}
	c.waiting.reply <- delta
	c.waiting = nil
}

// Await returns when the model has to answer a turn that something else has started.
func (c *Conversation) Await() {
	c.dsh.t.Helper()
	if !c.next() {
		c.dsh.t.Fatalf("the turn ended early\n%s", c.process)
	}
}

// next waits for the model's next request, and reports false if the turn ends first.
func (c *Conversation) next() bool {
	c.dsh.t.Helper()
	select {
	case c.waiting = <-c.lane.requests:
		c.Session, c.Requests = c.waiting.session, append(c.Requests, c.waiting)
		return true
	case <-c.idle:
	case <-c.process.exited:
		if state := c.process.cmd.ProcessState; !state.Success() || c.dsh.options.Profile == Web {
			c.dsh.t.Fatalf("DSH ended: %s\n%s", state, c.process)
		}
	case <-time.After(patience):
		c.dsh.t.Fatalf("gave up waiting for DSH\n%s", c.process)
	}
	return false
}
