package args

import (
	"strings"
	"testing"

	"keeptime/adapters"
)

// Jobs that are installed have exactly these words, and a host counts any other as an edit by hand.
const installed = "k:a:x cron=@reboot zone=UTC timeout=1h catch_up=2h deliver=owner channel=c to=1 account=a alert=owner alert_channel=d alert_to=2 " +
	"alert_account=b alert_after=3 retries=4 retry_wait=5s ping_url=https://p.example ping_url_file=/p background=keep kill_after=6s ok_exit=1,24 " +
	"mail=output offset=7m stdin=a{newline}b inherit=yes workspace=/w dir=/d env_file=/a,b env_file=/c env=A=1 env=B=x=y v=2 -- /bin/x {backslash}"

func parse(line string) (adapters.Job, error) {
	settings, command, _ := strings.Cut(line, " -- ")
	return Parse(strings.Fields(settings), strings.Fields(command))
}

func TestInstalledArgumentsStayAsTheyAre(t *testing.T) {
	for _, line := range []string{installed, "k:a:x cron=@reboot zone=UTC timeout=10m workspace=/w -- x", "k:a:x cron=@reboot zone=UTC timeout=none alert=none workspace=/w v=2 -- x"} {
		job, err := parse(line)
		if got := strings.Join(From(job).Words(), " "); err != nil || got != line {
			t.Errorf("%s became\n%s, %v", line, got, err)
		}
	}
}

func TestDamagedArgumentsAreRefused(t *testing.T) {
	for before, after := range map[string]string{
		"v=2": "v=3", "retries=4": "retry=4", "retries=": "retries=x", "background=keep": "background=no", "deliver=owner": "deliver=me",
		"workspace=/w": "workspace=w", "zone=UTC": "", "timeout=1h": "", "k:a:x": "x", "-- /bin/x {backslash}": "",
	} {
		if _, err := parse(strings.Replace(installed, before, after, 1)); err == nil {
			t.Errorf("%q in place of %q is accepted", after, before)
		}
	}
}

func TestAnEarlierLineAlertsOnlyIfItSaysSo(t *testing.T) {
	for settings, want := range map[string]bool{"": true, "alert=owner": false, "v=2": false} {
		if job, _ := parse("k:a:x cron=@reboot zone=UTC timeout=10m workspace=/w " + settings + " -- x"); job.NoAlert != want {
			t.Errorf("with %q, NoAlert is %t", settings, job.NoAlert)
		}
	}
}
