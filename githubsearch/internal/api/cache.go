package api

import (
	"container/list"
	"sync"
)

const (
	cacheBytes    = 1 << 20 // the collector doubles it, and the process is to stay under 20 MiB
	largestCached = cacheBytes / 2
	entryOverhead = 1 << 10 // so that many tiny answers are bounded too
)

// cache keeps the answers that were used last, for revalidation.
type cache struct {
	mu      sync.Mutex
	byKey   map[string]*list.Element
	recency list.List // of cached, newest first
	size    int
}

type cached struct {
	key string
	answer
}

func (c cached) size() int {
	return len(c.key) + cap(c.body) + len(c.etag) + len(c.link) + entryOverhead
}

func newCache() *cache { return &cache{byKey: map[string]*list.Element{}} }

// get returns the zero answer for an unknown key.
func (c *cache) get(key string) answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.byKey[key]
	if !ok {
		return answer{}
	}
	c.recency.MoveToFront(element)
	return element.Value.(cached).answer
}

func (c *cache) put(key string, a answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old, ok := c.byKey[key]; ok {
		c.remove(old)
	}
	entry := cached{key, a}
	if a.etag == "" || entry.size() > largestCached {
		return
	}
	c.byKey[key] = c.recency.PushFront(entry)
	for c.size += entry.size(); c.size > cacheBytes; {
		c.remove(c.recency.Back())
	}
}

func (c *cache) remove(element *list.Element) {
	entry := c.recency.Remove(element).(cached)
	delete(c.byKey, entry.key)
	c.size -= entry.size()
}
