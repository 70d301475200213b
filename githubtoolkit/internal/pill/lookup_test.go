package pill

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/pulls"
)

func TestABranchIsLookedUpOnceAMinuteHoweverThatEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l lookups
		var count atomic.Int32
		seven := &pulls.Summary{Number: 7}
		results := []finding{{seven, lookupDone}, {nil, lookupFailed}, {nil, lookupFailed}, {nil, lookupDone}}
		find := func() finding {
			time.Sleep(5 * time.Second)
			return results[count.Add(1)-1]
		}
		if got := l.get("a", find); got != (finding{nil, lookupPending}) {
			t.Fatalf("the first answer waited: %+v", got)
		}
		for i, want := range []finding{{seven, lookupDone}, {seven, lookupFailed}, {seven, lookupFailed}, {nil, lookupDone}} {
			var got finding
			for range 64 {
				got = l.get("a", find)
				time.Sleep(time.Second)
				synctest.Wait()
			}
			if got != want || int(count.Load()) != i+1 {
				t.Errorf("minute %d: got %+v after %d lookups, want %+v", i, got, count.Load(), want)
			}
		}
		time.Sleep(2 * keptFor)
		l.get("b", func() finding { return finding{} })
		if len(l.byKey) != 1 {
			t.Errorf("%d branches are remembered", len(l.byKey))
		}
	})
}
