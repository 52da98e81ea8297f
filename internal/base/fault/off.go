//go:build !faults

package fault

// Start marks the start of a command.
func Start() {}

// Write marks one step of writing. It returns the error that the step should fail with.
func Write() error { return nil }
