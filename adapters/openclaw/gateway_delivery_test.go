package openclaw_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
	"keeptime/internal/base/text"
)

var (
	harmlessTexts = []string{
		"NO_REPLY", "https://example.com/_a_/b__c_ https://example.com/_d_", "[ob-20270104-001] PR #4 is merged (at last)!", "see https://example.com/a_b?c=1&d=2#e", `C:\Users\me`,
		"run: remind setup --pause-until 2027-01-04 --to=a_b", "3 < 4, 5 > 4, a | b, ~/notes", "one\ntwo\n\nthree",
	}
	awkwardTexts = []string{
		"a <think> b", "<thinking>c</thinking> <reasoning x=1> < thought >", "List<String> and Map<K, List<V>>", "<b>bold</b> <br> <a href=\"x\">y</a>",
		"&lt; &amp; &#42;", "2*3*4 **x**", "__init__.py _x_", "`code` and ``` more", "```sh\nls\n```", "MEDIA:/etc/hostname", "  media: x",
		"[[reply_to_current]] [[[audio_as_voice]]]", "![x](https://example.com/a.png)", "[x](https://example.com)", "[x]: y",
		"~~gone~~ ||spoiler||", `a\*b \\host\share ends\`, "# title", "> quoted", "- item\n+ item\n* item", "7. seven\n7) again", "head\n---",
		"a | b\n--|--\n1 | 2", "    indented", "<https://example.com>", "`https://example.com/a` https://example.com/*a*", "a ||<b> `||` c || d", "sort <<EOF <in >out", "<final>x</final> <tool_call>y",
	}
)

func TestLiteralLeavesHarmlessTextAlone(t *testing.T) {
	for _, written := range harmlessTexts {
		if got := openclaw.New(openclaw.Options{}).Literal(written); got != written {
			t.Errorf("%q became %q", written, got)
		}
	}
}

// shown returns what a reader sees of the messages that Telegram took after the first few.
func (h realHost) shown(after int) string {
	var all string
	for _, message := range h.gateway.Telegram.Messages()[after:] {
		all += message.Shown()
	}
	return all
}

func testLiteral(t *testing.T, host realHost) {
	host.gateway.Telegram.SetDown(false)
	job := yearly("case-literal:main:a")
	job.Delivery = adapters.Delivery{Channel: "telegram", To: chat}
	samples := strings.Join(append(harmlessTexts, awkwardTexts...), "\n\n")
	var installed adapters.Installed
	for _, written := range []string{samples, text.Inert(samples)} {
		before := len(host.gateway.Telegram.Messages())
		if err := host.Send(t.Context(), job.Delivery, written); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(written, host.shown(before)); diff != "" {
			t.Errorf("sent (-written +shown):\n%s", diff)
		}

		before = len(host.gateway.Telegram.Messages())
		job.Command = []string{"printf", "%s", host.Literal(written)}
		installed = host.converge(t, installed, job)
		host.run(t, installed)
		if diff := cmp.Diff(written, host.shown(before)); diff != "" {
			t.Errorf("printed by a job (-written +shown):\n%s", diff)
		}
	}
}

func testReports(t *testing.T, host realHost) {
	long := strings.Repeat("a long line for "+chat+"\n", 300) + "the cause"
	job := yearly("case-reports:main:a")
	var installed adapters.Installed
	var runs []adapters.Run
	// Each step also tries another spelling of the destination, which has to read back as it was written.
	for _, step := range []struct {
		to, script string
		down       bool
	}{
		{"-100123:7", "echo 7 first", false},
		{"tg:" + chat, "echo arrived", false},
		{"-100123:topic:7", "echo NO_REPLY", false},
		{"telegram:group:-100123", "exit 2", false},
		{chat, "echo '" + long + "' >&2; exit 3", true},
	} {
		job.Delivery = adapters.Delivery{Channel: "telegram", To: step.to}
		job.Command = []string{"sh", "-c", step.script}
		installed = host.converge(t, installed, job)
		host.gateway.Telegram.SetDown(step.down)
		runs = append(runs, host.run(t, installed))
	}
	host.gateway.Telegram.SetDown(false)
	if runs[0].Output != "7 first" || runs[4].Error != "the cause" {
		t.Errorf("the runs were %+v", runs)
	}

	got, err := host.ReportsSince(t.Context(), installed, runs[0].Started)
	want := []adapters.Report{{Run: runs[1], Message: "arrived", Delivered: true}, {Run: runs[2]}, {Run: runs[3]}, {Run: runs[4], Message: long}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("reports: %v (-want +got):\n%s", err, diff)
	}
	runs = append(runs, host.run(t, installed))
	state, _, err := host.Runs(t.Context(), host.only(t, job.Key), adapters.Want{})
	if err != nil || state.Failures < 2 || !state.LastSuccess.IsZero() || !state.Next.After(time.Now()) || strings.Contains(state.Last.Error, "long line") {
		t.Errorf("the state is %+v after %q, %v", state, state.Last.Error, err)
	}

	byCLI := realHost{Host: open(t, openclaw.Options{})}
	_, history, err := byCLI.Runs(t.Context(), byCLI.only(t, job.Key), adapters.Want{Runs: 2})
	if diff := cmp.Diff([]adapters.Run{runs[5], runs[4]}, history); err != nil || diff != "" {
		t.Errorf("history through the CLI: %v (-want +got):\n%s", err, diff)
	}
}

func (h realHost) run(t *testing.T, job adapters.Installed) adapters.Run {
	t.Helper()
	run, err := h.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return run
}
