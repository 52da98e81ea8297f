package child

import "time"

// Tracker finds the processes of a job's run, even after the program that started it was killed. It is the path of a
// lock file, which Run makes anew and removes when the run is over. So the path must serve nothing else, and two runs
// must not use it at once. On Windows there is no file, and nothing to find.
type Tracker string

// Alive reports whether a process of the last run still lives.
func (t Tracker) Alive() bool {
	g, found := t.lastRun()
	return found && !within(exiting, g.isEmpty)
}

// Kill ends the processes of the last run, with SIGTERM and, once patience runs out, SIGKILL. Only Linux can find them.
func (t Tracker) Kill(patience time.Duration) {
	if g, found := t.lastRun(); found && len(g.names()) > 0 {
		g.stop(patience)
	}
}
