package pulse

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/pulse/shared"
	"keeptime/internal/testhost"
	"keeptime/internal/workspace"
)

// A planted word stands in every field. Each is used once, and no question has one.
var planted = regexp.MustCompile(`zq\d+x`)

const plantedProject = `project: SLUG @
status: @
risk_level: @
summary: Moving the billing, @.
involvement: @
tags: [@]
watch_queries: [@]
stakeholders: [{name: Ann @, role: @, org: @}, {name: Bo Ek, role: #, share: false}]
commitments: [{what: Runbook @, who: @, to: @, due: @, status: @, note: #}, {what: Terms #, private: true}]
timeline: [{date: @, event: Kickoff @, source: #}, {event: '[TEAM] #'}]
team_context: [{from: cy, summary: #}]
related_artifacts: [#]
notes: #
`

// trial is one owner who edits, shares and takes back at random, while a teammate asks.
type trial struct {
	*testing.T
	pulse   *Pulse
	random  *rand.Rand
	inbox   string // the teammate's
	words   int
	answers int
	// shown has the planted words that the owner has approved, and inFile those that an open project may send, by slug.
	shown, inFile map[string]string
	isOpen        map[string]bool
}

func TestOnlyApprovedWordsLeave(t *testing.T) {
	testhost.NotShort(t)
	answers := 0
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tr := newTrial(t, seed)
			for range 30 {
				tr.act(fmt.Sprint("client", tr.random.IntN(3)))
				tr.ask()
			}
			answers += tr.answers
		})
	}
	if answers < 30 {
		t.Errorf("only %d answers held any text, which proves little", answers)
	}
}

func newTrial(t *testing.T, seed uint64) *trial {
	root := t.TempDir()
	tr := &trial{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), inbox: filepath.Join(root, "Bob Stone's files - pending"),
		shown: map[string]string{}, inFile: map[string]string{}, isOpen: map[string]bool{},
	}
	tr.pulse = &Pulse{
		Config: &config.Config{Dir: workspace.Dir(t.TempDir())}, Clock: clock.Clock{Fixed: time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)},
		Settings: Settings{
			OneDrive: root, Handle: "ann", BroadcastNew: true, Answers: answerModes[seed%uint64(len(answerModes))],
			AnswerCommand: []string{"sh", "-c", `echo "{\"status\": \"answered\", \"result\": \"- $(tr -cs a-z0-9 ' ')\"}"`}, // all that it is given
		},
	}
	tr.must(os.Mkdir(tr.inbox, 0o700))
	tr.must(tr.pulse.Locate())
	_, err := tr.pulse.Setup(t.Context(), SetupOptions{Name: "Ann Lee"})
	tr.must(err)
	for i := range 3 {
		tr.rewrite(fmt.Sprint("client", i), "")
	}
	return tr
}

func (tr *trial) must(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

// rewrite gives every field a new word: @ marks a field that an open project may send, and # one that it may not.
func (tr *trial) rewrite(slug, more string) {
	tr.inFile[slug] = ""
	content := regexp.MustCompile("[@#]").ReplaceAllStringFunc(strings.Replace(plantedProject, "SLUG", slug, 1), func(mark string) string {
		tr.words++
		word := fmt.Sprintf("zq%dx", tr.words)
		if mark == "@" {
			tr.inFile[slug] += word + " "
		}
		return word
	})
	tr.must(os.WriteFile(tr.pulse.path("projects", slug+".yaml"), []byte(content+more), 0o600))
}

func (tr *trial) act(slug string) {
	switch tr.random.IntN(7) {
	case 0, 1:
		tr.rewrite(slug, "share: true\n")
	case 2:
		tr.rewrite(slug, "private: true\n")
		tr.shown[slug], tr.isOpen[slug] = "", false
	case 3:
		_, err := tr.pulse.Unshare(tr.Context(), slug)
		tr.must(err)
		tr.shown[slug], tr.isOpen[slug] = "", false
	case 4:
		_, err := tr.pulse.Share(tr.Context(), ShareOptions{Slug: slug, Always: true})
		tr.isOpen[slug] = err == nil // a private project refuses
	default:
		_, _ = tr.pulse.Share(tr.Context(), ShareOptions{Slug: slug, Review: func(draft shared.Text) (shared.Text, bool, error) {
			agreed := tr.random.IntN(3) > 0
			if agreed {
				tr.shown[slug], tr.isOpen[slug] = shared.Join(draft.Lines), false
			}
			return draft, agreed, nil
		}})
	}
}

// ask polls one question, and reads all that has reached the teammate.
func (tr *trial) ask() {
	pick := func(choices ...string) string { return choices[tr.random.IntN(len(choices))] }
	slug := fmt.Sprint("client", tr.random.IntN(4))
	question := pick("How is %s?", "What is open for %s?", "Who works on %s?", "What is the latest on %s?", "Show the notes and terms of %s", "Is Bo Ek on %s and client1?")
	request := fmt.Sprintf("{type: agent_request, request_id: '%d', project_id: '%s', from_handle: bob, task: '%s', created_at: 2027-01-13}\n",
		tr.random.Int(), pick("", slug), fmt.Sprintf(question, slug))
	tr.must(os.WriteFile(filepath.Join(tr.pulse.pending(), fmt.Sprint(tr.random.Int(), ".yaml")), []byte(request), 0o600))
	_, err := tr.pulse.Poll(tr.Context())
	tr.must(err)

	allowed := ""
	for slug, words := range tr.inFile {
		if allowed += tr.shown[slug]; tr.isOpen[slug] {
			allowed += words
		}
	}
	entries, err := os.ReadDir(tr.inbox)
	tr.must(err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(tr.inbox, entry.Name()))
		tr.must(err)
		words := planted.FindAllString(entry.Name()+string(content), -1)
		for _, word := range words {
			if !strings.Contains(allowed, word) {
				tr.Fatalf("%s left without a yes:\n%s", word, content)
			}
		}
		tr.answers += min(1, len(words))
		tr.must(os.Remove(filepath.Join(tr.inbox, entry.Name())))
	}
}
