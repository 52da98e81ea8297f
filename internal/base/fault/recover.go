// Package fault turns panics into errors. With the faults build tag, it also lets the survival tests break a program
// at a chosen step.
package fault

import "fmt"

// Recover turns a panic into an error. Every goroutine defers it, or its panic would end the program in silence.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, which is a bug in Keeptime: %v", cause)
	}
}
