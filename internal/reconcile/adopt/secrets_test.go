package adopt

import (
	"os"
	"path/filepath"
	"testing"

	"keeptime/internal/workspace"
)

func TestOnlyTheSameSecretsShareAFile(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	for _, c := range [][2]string{{"first", "token.env"}, {"second", "token-2.env"}, {"first", "token.env"}} {
		secrets := map[string]string{"TOKEN": c[0]}
		path, err := newSecretFiles(dir).pathFor(secrets)
		if err != nil || filepath.Base(path) != c[1] {
			t.Fatalf("the %s token goes into %s, %v", c[0], path, err)
		}
		if err := writeSecrets(Job{SecretsFile: path, Secrets: secrets}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSecretsAreKeptOutOfGitAndOutOfLeftoverFiles(t *testing.T) {
	dir, secrets := workspace.Dir(t.TempDir()), map[string]string{"TOKEN": "first"}
	ignore := filepath.Join(string(dir), "secrets", ".gitignore")
	leftover := Job{SecretsFile: filepath.Join(filepath.Dir(ignore), "token.env.tmp"), Secrets: secrets}
	if err := writeSecrets(leftover); err != nil || read(ignore) != "*\n" {
		t.Fatalf(".gitignore is %q, %v", read(ignore), err)
	}
	_ = os.WriteFile(ignore, []byte("edited"), 0o600)
	path, _ := newSecretFiles(dir).pathFor(secrets)
	if err := writeSecrets(Job{SecretsFile: path, Secrets: secrets}); err != nil || filepath.Base(path) != "token.env" || read(ignore) != "edited" {
		t.Errorf("they are in %s, and .gitignore is %q, %v", path, read(ignore), err)
	}
}
