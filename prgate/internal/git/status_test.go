package git

import (
	"strings"
	"testing"
)

func FuzzStatusRecord(f *testing.F) {
	for _, record := range []string{"# branch.oid (initial)", "? a b/", "! c/", "1 .M N... 100644 100644 100755 aa aa a b", "u UU N... 100644 100644 100644 100644 a b c d"} {
		f.Add(record)
	}
	f.Fuzz(func(t *testing.T, record string) {
		s := Status{Dirty: map[string]Dirty{}}
		s.add(record)
		for name := range s.Dirty {
			if !strings.HasSuffix(record, name) && !strings.HasSuffix(record, name+"/") {
				t.Errorf("%q gave the name %q", record, name)
			}
		}
	})
}
