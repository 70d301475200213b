package harness

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// web talks to the web profile as its page does.
type web struct {
	url   string
	turns sync.Map // session id to chan struct{}

	watched atomic.Bool // a browser is open, and answers the approvals
}

var urlPattern = regexp.MustCompile(`dsh web: (http://[^/\s]+)\S*\s`)

// URL returns the address of the web profile, which it starts if need be.
func (d *DSH) URL() string {
	d.t.Helper()
	if d.web != nil {
		return d.web.url
	}
	d.process = start(d.t, d.Command("dsh", "--profile", Web, "--no-open", "--host", "127.0.0.1", "--port", "0"))
	d.web = &web{url: d.process.await(d.t, "stdout", urlPattern)}
	if d.options.Live {
		return d.web.url
	}

	ctx, cancel := context.WithCancel(context.Background())
	d.t.Cleanup(cancel)
	socket, _, err := websocket.Dial(ctx, d.web.url+"/api/events.mux", nil) //nolint:bodyclose // Dial owns the body
	check(d.t, err)
	socket.SetReadLimit(-1)
	go d.web.listen(ctx, socket, d.model)
	return d.web.url
}

// API calls a method of the web profile, and decodes its value into result unless that is nil.
func (d *DSH) API(method string, payload, result any) {
	d.t.Helper()
	var reply struct {
		Result struct {
			OK    bool
			Value any
			Error json.RawMessage
		}
	}
	reply.Result.Value = result
	request := map[string]any{"type": "client-request", "rpcId": rand.Text(), "method": method, "payload": payload}
	if err := post(d.URL()+"/api/"+method, request, &reply); err != nil || !reply.Result.OK {
		d.t.Fatalf("%s failed: %v %s\n%s", method, err, reply.Result.Error, d.process)
	}
}

func (w *web) turnEnds(session string) chan struct{} {
	ends, _ := w.turns.LoadOrStore(session, make(chan struct{}, 1))
	return ends.(chan struct{})
}

// listen follows DSH's events until the socket closes. After a fault here, the
// conversation gives up waiting.
func (w *web) listen(ctx context.Context, socket *websocket.Conn, person *model) {
	defer func() { _ = socket.CloseNow() }()
	for {
		var frame struct {
			RPCID   string
			Payload struct {
				approval
				Type, SessionID, ApprovalID string
				Event                       struct{ Type string }
			}
		}
		if wsjson.Read(ctx, socket, &frame) != nil {
			return
		}
		switch p := frame.Payload; {
		case p.Event.Type == "turn/end":
			select {
			case w.turnEnds(p.SessionID) <- struct{}{}:
			default:
			}
		case p.Type == "approval/requested" && !w.watched.Load():
			value := map[string]string{"sessionId": p.SessionID, "approvalId": p.ApprovalID, "outcome": person.answer(p.approval)}
			response := map[string]any{"type": "client-response", "rpcId": frame.RPCID, "result": map[string]any{"ok": true, "value": value}}
			if post(w.url+"/api/respond", response, new(any)) != nil {
				return
			}
		}
	}
}

func post(url string, request, reply any) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: patience}).Post(url, "application/json", bytes.NewReader(data))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, data)
	}
	return json.Unmarshal(data, reply)
}
