package wire

// HostRequest is the plugin's one request to the host.
type HostRequest struct {
	Op   string `json:"op"`
	Call any    `json:"call,omitempty"` // the progress token of the call that asks
	Args any    `json:"args,omitempty"`
}

// The operations of a HostRequest.
const (
	OpCheck      = "check"      // shows Effects to every guard, and gives a Checked
	OpCredential = "credential" // takes a Credential's name, and gives the rest
	OpStore      = "store"      // stores a Credential, or removes one with no value
	OpShow       = "show"       // shows a Notice, and answers when the person dismisses it
	OpJob        = "job"        // turns the call into a Job
)

// Checked holds the reasons of the guards that did not simply allow a plan.
type Checked struct {
	Deny []string `json:"deny,omitempty"`
	Ask  []string `json:"ask,omitempty"`
}

// Credential is an entry of the host's store.
type Credential struct {
	Name   string `json:"name,omitempty"`
	Value  string `json:"value,omitempty"`
	Source string `json:"source,omitempty"`
}

// Notice is text for the person.
type Notice struct {
	Text string `json:"text"`
}

// Job names background work.
type Job struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
}
