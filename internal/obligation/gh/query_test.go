package gh

import "testing"

func TestOnlyReadingIsAllowed(t *testing.T) {
	for command, allowed := range map[string]bool{
		"gh pr view 1 --json state": true, "gh pr checks 1": true, "gh run list -w ci --json conclusion": true, "gh release list": true,
		"gh search prs 'a > b' --json number": true, "gh api repos/o/r --jq .id --paginate": true, "gh api -X get search/issues -f q=x": true,
		"gh pr merge 1": false, "gh pr view 1": false, "gh pr list --web": false, "gh pr list -dw": false, "gh pr checks 1 --watch": false,
		"gh api x -XDELETE": false, "gh api x --method=POST": false, "gh api x -X GET -X PUT": false, "gh api x -iXPOST": false, "gh api x -fa=b": false,
		"gh api x --input f": false, "gh api -X GET x -F a=@/etc/hosts": false, "gh api graphql": false, "gh api x -H 'X-HTTP-Method-Override: PUT'": false,
		"gh pr list; rm x": false, "gh pr list | sh": false, "gh auth token": false, "gh alias set a b": false, "rm -rf x": false, "gh": false, "": false,
	} {
		if _, err := Parse(command); (err == nil) != allowed {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

func TestRepoOf(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:o/r.git": "o/r", "https://me:secret@github.com/o/r.js": "o/r.js", "ssh://git@ghe.corp:22/o/r.git": "ghe.corp/o/r",
		"work:o/r": "o/r", "https://github.com/o/r/pull/7": "o/r", "/srv/git/r.git": "", "": "",
	} {
		if got := RepoOf(address); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}
