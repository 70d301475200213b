package diff

import (
	"errors"
	"fmt"
	"strings"
)

const mostRanges = 20

// Anchor returns why a comment cannot go on the lines first to last of the new
// file, or with left, of the old one. GitHub wants them all in one hunk.
func (f File) Anchor(left bool, first, last int) error {
	if first > last {
		return errors.New("its startLine is after its line")
	}
	if f.Patch == "" {
		return errors.New("GitHub gives no patch for that file, so say it in the review's body")
	}
	hunks, err := Parse(f.Patch)
	if err != nil {
		return err
	}
	var ranges []string
	for _, hunk := range hunks {
		lines := hunk.New
		if left {
			lines = hunk.Old
		}
		if lines.holds(first) && lines.holds(last) {
			return nil
		}
		if lines.Count > 0 {
			ranges = append(ranges, lines.String())
		}
	}
	side, other := "RIGHT", "LEFT"
	if left {
		side, other = other, side
	}
	if len(ranges) == 0 {
		return fmt.Errorf("that file has no lines on side %s; use side %s", side, other)
	}
	if len(ranges) > mostRanges {
		ranges = append(ranges[:mostRanges], fmt.Sprintf("and %d more that diff shows", len(ranges)-mostRanges))
	}
	return fmt.Errorf("it must lie within one hunk, and on side %s those cover lines %s", side, strings.Join(ranges, ", "))
}
