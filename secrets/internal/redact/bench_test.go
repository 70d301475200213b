package redact

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// workload returns n secrets, one in ten of them short, and a log of the given
// size in which one line in a thousand holds a secret.
func workload(n, size int) ([]Secret, string) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/"
	source := rand.New(rand.NewPCG(1, 2))
	secrets := make([]Secret, n)
	for i := range secrets {
		value := make([]byte, 40)
		for j := range value {
			value[j] = alphabet[source.IntN(len(alphabet))]
		}
		if i%10 == 9 {
			value = value[:MinLength+i/10]
		}
		secrets[i] = Secret{fmt.Sprint("KEY_", i), string(value)}
	}
	var log strings.Builder
	for line := 0; log.Len() < size; line++ {
		fmt.Fprintf(&log, "2026-03-14T09:%02d:%02d.%03dZ INFO request id=%016x method=GET path=/api/v1/orders/%d status=200 took=%dms\n",
			line/60%60, line%60, source.IntN(1000), source.Uint64(), source.IntN(1e6), source.IntN(900))
		if line%1000 == 0 {
			fmt.Fprintf(&log, "Authorization: Bearer %s\n", secrets[source.IntN(n)].Value)
		}
	}
	return secrets, log.String()[:size]
}

func BenchmarkAgainstReplacer(b *testing.B) {
	for _, n := range []int{10, 100} {
		secrets, log := workload(n, 10e6)
		var pairs []string
		for _, s := range secrets {
			for _, text := range append(encodings(s.Value), dumps(s.Value)...) {
				pairs = append(pairs, text, Placeholder(s.Name))
			}
		}
		for _, engine := range []struct {
			name string
			run  func(string) string
		}{{"redact", New(secrets).String}, {"replacer", strings.NewReplacer(pairs...).Replace}} {
			b.Run(fmt.Sprintf("%s/%d", engine.name, n), func(b *testing.B) {
				b.SetBytes(int64(len(log)))
				for b.Loop() {
					engine.run(log)
				}
			})
		}
	}
}

func BenchmarkStream(b *testing.B) {
	secrets, log := workload(100, 1e6)
	r, megabyte := New(secrets), []byte(log)
	r.sorted()
	for _, size := range []int{1, 10, 100} {
		b.Run(fmt.Sprint(size, "MB"), func(b *testing.B) {
			b.SetBytes(int64(size) * 1e6)
			b.ReportAllocs()
			for b.Loop() {
				w := r.NewWriter(io.Discard)
				for range size {
					_, _ = w.Write(megabyte) // Discard never fails
				}
				_ = w.Close()
			}
		})
	}
}

func BenchmarkWorstCase(b *testing.B) {
	r := New([]Secret{{"A", strings.Repeat("a", 16<<10) + "b"}})
	for name, unit := range map[string]string{"letter": "aa", "lines": "a\n", "blanks": " \n"} {
		text := strings.Repeat(unit, 5e5)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Spans(text)
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for _, n := range []int{10, 100} {
		secrets, _ := workload(n, 0)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				New(secrets)
			}
		})
	}
}
