package child

import "time"

// Family is every process of one run of a job, named by the path of a lock file. Run makes that file anew and removes
// it when the run is over, so the path must serve nothing else, and two runs must not use it at once.
//
// Each process inherits a descriptor that holds the lock, and a variable that marks it. So the family can be found
// even after the program that started it was killed. On Windows a family is a Job Object, and has no file.
type Family string

// unnamed stands in Result.LeftBehind for a program whose name cannot be found out.
const unnamed = "a process"

// exiting is how long to allow for processes that are on their way out.
const exiting = 200 * time.Millisecond

const pollEvery = 20 * time.Millisecond

// within reports whether done becomes true in the given time.
func within(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pollEvery)
	}
	return true
}
