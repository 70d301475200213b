package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	stopGrace  = 3 * time.Second      // for cancelled handlers to stop their own child processes
	slowAnswer = 5 * time.Millisecond // the longest that one request holds up the next
)

// stream is MCP's stdio transport. The SDK's own ends the session at the first malformed
// line, and caps a line's length, though a tool call may carry a whole file.
type stream struct {
	life     context.Context
	end      context.CancelFunc
	messages chan jsonrpc.Message
	writing  sync.Mutex
	out      io.Writer
	added    *added
}

// newStream reads in until it ends, and then calls end. The streams stay their owner's to close.
func newStream(life context.Context, end context.CancelFunc, in io.Reader, out io.Writer, added *added) *stream {
	s := &stream{life: life, end: end, messages: make(chan jsonrpc.Message), out: out, added: added}
	go s.read(bufio.NewReader(in))
	return s
}

// read takes lines, and answers the added methods itself: a new goroutine for each would
// spend more on growing its stack than on the answer. If one is slow, another reader takes over.
func (s *stream) read(lines *bufio.Reader) {
	for s.life.Err() == nil {
		line, err := lines.ReadBytes('\n')
		if answer := s.added.accept(s.life, line, s.writeLine); answer != nil {
			takeOver := time.AfterFunc(slowAnswer, func() { s.read(lines) })
			if answer(); !takeOver.Stop() {
				return
			}
			continue
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			s.receive(line)
		}
		if err != nil {
			break
		}
	}
	s.end()
}

func (s *stream) receive(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case !json.Valid(line):
		_ = s.writeLine([]byte(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is not JSON"}}`))
	case err != nil:
		_ = s.writeLine([]byte(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the line is not one JSON-RPC 2.0 message"}}`))
	default:
		select {
		case s.messages <- message:
		case <-s.life.Done():
		}
	}
}

func (s *stream) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-s.life.Done():
		return nil, io.EOF
	}
}

func (s *stream) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err := errors.Join(ctx.Err(), err); err != nil {
		return err
	}
	return s.writeLine(data)
}

func (s *stream) writeLine(data []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(data, '\n'))
	return err
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) { return s, nil }
func (s *stream) SessionID() string                               { return "" }

func (s *stream) Close() error {
	s.end()
	return nil
}

// awaitEnd waits for done, but no longer than stopGrace once ctx has ended.
func awaitEnd(ctx context.Context, done <-chan error) error {
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(stopGrace):
		}
	}
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
