package command

import "testing"

func TestAFileNameStaysTextInAnAnnotation(t *testing.T) {
	for name, want := range map[string]string{
		"a\n::error::b": `::error file=a%0A%3A%3Aerror%3A%3Ab,title=T::a\n::error::b: why`,
		"é ü,%0A":       `::error file=é ü%2C%250A,title=T::é ü,%250A: why`,
		"a\r\x1b[31m":   `::error file=a%0D\x1b[31m,title=T::a\r\x1b[31m: why`,
	} {
		if got := annotation("error", name, 0, "T", "why"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
