package workspace

import (
	"keeptime/adapters"
	"keeptime/internal/base/yamlfile"
)

// nativeKeys are the keys of a job that only an agent's own scheduler understands.
var nativeKeys = []string{"inherit"}

func readNative(m yamlfile.Mapping) adapters.Native {
	return adapters.Native{Inherit: m.Get("inherit").Bool(false)}
}

// writeNative is the inverse of readNative.
func writeNative(w *jobWriter, job adapters.Job) {
	w.flag("inherit", job.Native.Inherit)
}
