package adopt

import (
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
