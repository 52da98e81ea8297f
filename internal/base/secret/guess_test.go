package secret

import (
	"strings"
	"testing"
)

func TestSecretsInACommandAreHidden(t *testing.T) {
	for _, command := range []string{
		"PGPASSWORD=s3cr3t pg_dump db | gzip", "cd /srv && API_TOKEN='s3cr3t x' run", "mysqldump -uroot -ps3cr3t shop", "dump --password s3cr3t",
		"dump --db-password=s3cr3t", "curl -s -u admin:s3cr3t https://example.com", `curl -H "Authorization: Bearer s3cr3t" x`,
		"sshpass -p s3cr3t ssh nas", "old: password is s3cr3t", "psql postgres://me:s3cr3t@db/shop", `sh -c "TOKEN=s3cr3t run"`,
	} {
		if got := HideLikely(command); strings.Contains(got, "s3cr3t") || !strings.Contains(got, Hidden) {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
	for _, command := range []string{
		"mkdir -p /srv/a", "mysqldump shop; mkdir -p out", "PGPASSWORD=$(cat pw) pg_dump", `curl -H "Authorization: Bearer $T" x`,
		"restic --password-file=/etc/pw backup", "SSH_AUTH_SOCK=/run/agent git pull", "LANG=C sort -u a:b",
	} {
		if got := HideLikely(command); got != command {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
}

func TestASecretMayBeTheArgumentAfterItsFlag(t *testing.T) {
	got := HideLikelyArgs([]string{"dump", "--password", "s3cr3t", "--no-password", "-v", "--token-file", "f", "TOKEN=s3cr3t"})
	if want := "dump --password [hidden] --no-password -v --token-file f TOKEN=[hidden]"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestLikely(t *testing.T) {
	for variable, want := range map[string]bool{
		"DB_PASS=x": true, "TOKEN_FILE=x": true, "URL=https://a:b@c": true, "X=ghp_12345678": true,
		"TOKEN_FILE=/etc/token": false, "BYPASS=1": false, "PWD=/srv": false, "URL=https://a.example": false,
	} {
		if name, value, _ := strings.Cut(variable, "="); Likely(name, value) != want || LikelyIn(variable+" run") != want {
			t.Errorf("%s: want %t", variable, want)
		}
	}
}
