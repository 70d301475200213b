package api

import (
	"context"
	"sync"
)

// flights lets identical reads share one request. Unlike singleflight, the request
// outlives a caller that cancels, and ends when the last one has.
type flights struct {
	mu    sync.Mutex
	byKey map[string]*flight
}

type flight struct {
	waiters int
	cancel  func()
	done    chan struct{}
	answer  *answer
	err     error
}

func (f *flights) do(ctx context.Context, key string, fetch func(context.Context) (*answer, error)) (*answer, error) {
	shared := f.join(ctx, key, fetch)
	defer f.leave(key, shared)
	select {
	case <-shared.done:
		return shared.answer, shared.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (f *flights) join(ctx context.Context, key string, fetch func(context.Context) (*answer, error)) *flight {
	f.mu.Lock()
	defer f.mu.Unlock()
	shared := f.byKey[key]
	if shared == nil {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		shared = &flight{cancel: cancel, done: make(chan struct{})}
		if f.byKey == nil {
			f.byKey = map[string]*flight{}
		}
		f.byKey[key] = shared
		go func() {
			defer close(shared.done)
			shared.answer, shared.err = fetch(ctx)
			f.mu.Lock()
			defer f.mu.Unlock()
			f.forget(key, shared)
		}()
	}
	shared.waiters++
	return shared
}

func (f *flights) leave(key string, shared *flight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if shared.waiters--; shared.waiters == 0 {
		shared.cancel()
		f.forget(key, shared)
	}
}

func (f *flights) forget(key string, shared *flight) {
	if f.byKey[key] == shared {
		delete(f.byKey, key)
	}
}
