package toolcall_test

import (
	"fmt"
	"log"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

func Example() {
	changes, err := toolcall.Changes("apply_patch", []byte(`{"input":
		"*** Begin Patch\n*** Update File: old.txt\n*** Move to: new.txt\n@@\n-red\n+green\n*** End Patch"}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Printf("%s %s: %q\n", change.Op, change.Path, change.Apply([]byte("red\nblue\n")))
	}
	// Output:
	// delete old.txt: ""
	// edit new.txt: "green\nblue\n"
}
