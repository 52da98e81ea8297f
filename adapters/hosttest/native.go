package hosttest

import "keeptime/adapters"

// nativeSamples are variations on a prompt job that together use every field of adapters.Native.
func nativeSamples(prompt adapters.Job) []adapters.Job {
	prompt.Native = adapters.Native{Inherit: true}
	return []adapters.Job{prompt}
}
