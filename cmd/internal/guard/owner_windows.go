package guard

import "io/fs"

// fileOwner is never asked, as Windows has no root.
func fileOwner(fs.FileInfo) int { return 0 }
