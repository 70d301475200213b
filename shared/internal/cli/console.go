package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// console gives a tool the services that a terminal has.
type console struct {
	core.NoServices
	terminal      *exchange.Terminal
	mu            sync.Mutex
	shown, closed bool
}

func (c *console) Show(ctx context.Context, text string) error {
	c.terminal.Notef("%s\n", core.Printable(text))
	<-ctx.Done()
	return ctx.Err()
}

func (*console) Background(context.Context, string, string) error {
	return errors.New("background jobs are unavailable on the command line; run it in the foreground")
}

// Progress draws a bar on one line of standard error, if that is a terminal.
func (c *console) Progress(_ context.Context, done, total int64, text string) {
	const cells = 20
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || !isTerminal(c.terminal.Err) {
		return
	}
	var gauge string
	if total > 0 {
		share := max(0, min(float64(done)/float64(total), 1))
		gauge = fmt.Sprintf("[%-*s] %3.0f%% ", cells, strings.Repeat("#", int(share*cells)), share*100)
	}
	c.shown = true
	c.terminal.Notef("\r\x1b[K%.79s", gauge+core.Printable(text))
}

func (c *console) clearProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed = true; c.shown {
		c.terminal.Notef("\r\x1b[K")
	}
}
