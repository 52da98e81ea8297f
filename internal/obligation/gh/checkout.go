package gh

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
)

// Checkout is a repository, as [HOST/]OWNER/NAME, and a folder that holds it. Either may be unknown.
type Checkout struct{ Repo, Dir string }

// TopLevel is what `git rev-parse --show-toplevel` prints, found without starting git. It is "" outside a checkout.
func TopLevel() string {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for err == nil {
		if safefile.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Inspect finds the repository of a folder, preferring remotes as gh does.
func Inspect(ctx context.Context, dir string) Checkout {
	out, _ := child.Output(ctx, child.Command{Argv: []string{"git", "config", "--get-regexp", `^remote\..*\.(url|gh-resolved)$`}, Dir: dir})
	urls := map[string]string{}
	preferred := []string{"upstream", "github", "origin"}
	for line := range strings.Lines(string(out)) {
		key, value, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "remote.")), " ")
		if remote, isURL := strings.CutSuffix(key, ".url"); isURL {
			urls[remote] = value
			preferred = append(preferred, remote)
		} else if value == "base" {
			preferred = append([]string{strings.TrimSuffix(key, ".gh-resolved")}, preferred...)
		} else {
			return Checkout{Repo: value, Dir: dir}
		}
	}
	for _, remote := range preferred {
		if repo := RepoOf(urls[remote]); repo != "" {
			return Checkout{Repo: repo, Dir: dir}
		}
	}
	return Checkout{Dir: dir}
}

// RepoOf reads the repository from a remote's address or a web address, or returns "".
func RepoOf(address string) string {
	match := regexp.MustCompile(`^(?:\w+://)?(?:[^@/]+@)?(\w[\w.-]+)(?::\d+/|[:/])([\w.-]+)/([\w.-]+?)(?:\.git)?(?:/.*)?$`).FindStringSubmatch(address)
	if match == nil {
		return ""
	}
	// A name with no dot is an alias from the user's ssh configuration. github.localhost is gh's stand-in for github.com.
	if host := strings.ToLower(match[1]); strings.Contains(host, ".") && !strings.Contains(host, "github.com") && host != "github.localhost" {
		return host + "/" + match[2] + "/" + match[3]
	}
	return match[2] + "/" + match[3]
}
