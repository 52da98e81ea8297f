package pulse

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func homeUnder(root string) string { return filepath.Join(root, "Documents", "Pulse") }

// findRoot returns the OneDrive folder, or "" if there is none. It tries groups of likely places in order.
func findRoot(goos, userHome string, getenv func(string) string) (string, error) {
	var groups [][]string
	switch {
	case goos == "windows":
		groups = [][]string{{getenv("OneDriveCommercial")}, {getenv("OneDrive")}}
	case userHome == "":
	case goos == "darwin":
		groups = [][]string{children(filepath.Join(userHome, "Library", "CloudStorage"), "OneDrive-"), children(userHome, "OneDrive - ")}
		fallthrough
	default:
		groups = append(groups, []string{filepath.Join(userHome, "OneDrive")})
	}
	for _, roots := range groups {
		roots = slices.DeleteFunc(roots, func(root string) bool { return !isFolder(root) })
		// With several accounts, prefer the one that already has Pulse, and then the work account.
		for _, unlikely := range []func(string) bool{
			func(root string) bool { return !isFolder(homeUnder(root)) },
			func(root string) bool {
				return strings.HasSuffix(root, "Personal") || strings.Contains(root, "SharedLibraries")
			},
		} {
			if likely := slices.DeleteFunc(slices.Clone(roots), unlikely); len(likely) > 0 {
				roots = likely
			}
		}
		if len(roots) > 1 {
			return "", fmt.Errorf("there are several OneDrive folders (%s); choose one with --onedrive or pulse.onedrive", strings.Join(roots, ", "))
		} else if len(roots) == 1 {
			return roots[0], nil
		}
	}
	return "", nil
}

func children(folder, prefix string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
