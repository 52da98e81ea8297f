package safefile

import "io/fs"

// Owner returns zeros, since Windows has no numeric ids.
func Owner(fs.FileInfo) (uid, gid int) { return 0, 0 }
