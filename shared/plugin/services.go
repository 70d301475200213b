package plugin

import (
	"context"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
)

// Credential looks a name up in DSH. The source is "file" for its store, "env"
// for its launch environment and "user-env" for the person's own .env; a project's
// .env never answers. The value is empty if nothing does, and outside DSH.
//
// Like the other requests to the host, it needs the context of a handler.
func Credential(ctx context.Context, name string) (value, source string, err error) {
	return core.ServicesOf(ctx).Credential(ctx, name)
}

// StoreCredential puts a value in DSH's credential store, or removes it if the
// value is empty. DSH refuses a name that its launch environment sets.
func StoreCredential(ctx context.Context, name, value string) error {
	return core.ServicesOf(ctx).StoreCredential(ctx, name, value)
}

// Show keeps a text in front of the person while a tool works. It returns nil
// when they press Cancel, the context's error when that ends, which withdraws
// the text, and any other error if there is nobody to show it to.
func Show(ctx context.Context, text string) error {
	err := core.ServicesOf(ctx).Show(ctx, text)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// ErrDeclined is the error of [Open] when the person says no.
var ErrDeclined = core.ErrDeclined

// Open has the person open a URL in their browser while a tool acts; text tells them why.
// It returns when they have agreed or the browser has started, which says nothing of
// what they do there. Any error but [ErrDeclined] means that the host has no way to do
// it. DSH has none: use [Plugin.Client] there.
//
// The URL is in no error and is not sent to the model. Where the host cannot pass it on,
// it is an argument of the browser, which other processes can list, so make it good for one visit.
func Open(ctx context.Context, url, text string) error {
	return core.ServicesOf(ctx).Open(ctx, url, text)
}

// Background turns the running tool call into a job of DSH, with an id such as
// KIND-1. The model gets that id at once, and the call goes on: [Progress] and
// its result become the job's output, and job_kill cancels its context.
//
// Call it before the work starts, and do none if it fails.
func Background(ctx context.Context, kind, label string) error {
	return core.ServicesOf(ctx).Background(ctx, kind, core.OneLine(label))
}

// Progress reports how far a tool call is; total is 0 if unknown. The text is a
// line of a job's output, so report a change, and not many times a second.
func Progress(ctx context.Context, done, total int64, text string) {
	core.ServicesOf(ctx).Progress(ctx, done, total, text)
}

// HostStarted returns when DSH started, which a restart of the binary or a reload
// of the config does not change. Outside DSH it is the zero time.
func HostStarted(ctx context.Context) time.Time {
	return core.ServicesOf(ctx).Started()
}
