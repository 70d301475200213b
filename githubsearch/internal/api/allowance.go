package api

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// allowance is what a response says about the rate limit.
type allowance struct {
	remaining, limit int
	reset            time.Time
}

func readAllowance(header http.Header) (allowance, bool) {
	remaining, err := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	a := allowance{remaining: remaining}
	a.limit, _ = strconv.Atoi(header.Get("X-RateLimit-Limit")) // 0 if unknown
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil {
		a.reset = time.Unix(reset, 0)
	}
	return a, err == nil
}

func (a allowance) resetsIn() time.Duration {
	if a.reset.IsZero() {
		return time.Minute
	}
	return max(time.Until(a.reset), time.Second)
}

// warning is empty until the allowance is nearly spent.
func (a allowance) warning() string {
	if a.limit == 0 || a.remaining > min(a.limit/5, 100) {
		return ""
	}
	return fmt.Sprintf("Rate limit: %d of %d requests left; it resets in %s.", a.remaining, a.limit, span(a.resetsIn()))
}

// span rounds up, so that a retry is never early.
func span(d time.Duration) string {
	if d <= 2*time.Minute {
		return fmt.Sprintf("%d s", (d+time.Second-1)/time.Second)
	}
	return fmt.Sprintf("%d min", (d+time.Minute-1)/time.Minute)
}
