package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/cli"
	"keeptime/internal/manual"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	want, err := manual.Reference("..", bin)
	must(t, err)
	if diff := cmp.Diff(readPage(t, manual.ReferenceFile), want); diff != "" {
		t.Errorf("run make docs:\n%s", diff)
	}
}

// commandsByPath has every command of the programs, under a path such as "remind setup ask".
func commandsByPath(t *testing.T) map[string]cli.Topic {
	commands := map[string]cli.Topic{}
	for _, name := range manual.Programs {
		program, err := manual.Read(bin, name)
		must(t, err)
		for _, topic := range program.Topics {
			commands[topic.Path] = topic
		}
	}
	return commands
}

func TestEachSectionOfTheHelpIsShown(t *testing.T) {
	t.Parallel()
	commands := commandsByPath(t)
	for _, program := range manual.Programs {
		for _, heading := range regexp.MustCompile(`(?m)^# (.*)`).FindAllStringSubmatch(readPage(t, "cmd/"+program+"/help.txt"), -1) {
			if commands[heading[1]].Description == "" {
				t.Errorf("there is no command %s", heading[1])
			}
		}
	}
}

// A command that a sentence only mentions may hold a placeholder, and so cannot be run. Its words have to exist.
func TestTheDocsMentionOnlyCommandsThatExist(t *testing.T) {
	t.Parallel()
	commands, makefile := commandsByPath(t), readPage(t, "Makefile")
	for _, page := range append(manualPages(t), "CHANGELOG.md") {
		prose := codeBlock.ReplaceAllString(readPage(t, page), "")
		for _, span := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(prose, -1) {
			words := strings.Fields(span[1])
			if len(words) > 1 && words[0] == "make" && !strings.Contains(makefile, "\n"+words[1]+":") {
				t.Errorf("%s: there is no %s", page, span[0])
			}
			if len(words) > 0 && slices.Contains(manual.Programs, words[0]) {
				if unknown := unknownWord(commands, words); unknown != "" {
					t.Errorf("%s: %s has no %s", page, span[0], unknown)
				}
			}
		}
	}
}

func TestTheDocsAndTheHelpMentionOnlyFlagsThatExist(t *testing.T) {
	t.Parallel()
	known := map[string]bool{"--scope": true, "--insecure-storage": true} // of claude and gh
	for _, topic := range commandsByPath(t) {
		for _, option := range topic.Options {
			known[option.Spellings[0]] = true
		}
	}
	pages := manualPages(t)
	for _, program := range manual.Programs {
		pages = append(pages, "cmd/"+program+"/help.txt")
	}
	for _, page := range pages {
		for _, flag := range regexp.MustCompile(`\B--[a-z][a-z-]+`).FindAllString(readPage(t, page), -1) {
			if !known[flag] {
				t.Errorf("%s: there is no %s", page, flag)
			}
		}
	}
}

// unknownWord returns the first word of a command line that is no subcommand, flag or argument of its command.
func unknownWord(commands map[string]cli.Topic, words []string) string {
	topic, arguments := commands[words[0]], 0
	for i, word := range words[1:] {
		sub, isCommand := commands[topic.Path+" "+word]
		isFlag := slices.ContainsFunc(topic.Options, func(o cli.Option) bool { return slices.Contains(o.Spellings, strings.TrimSuffix(word, ",")) })
		switch {
		case isCommand:
			topic = sub
		case strings.HasPrefix(word, "--") && !isFlag:
			return word
		case !isFlag && !strings.HasPrefix(words[i], "--"): // it is no flag's value
			arguments++
			if arguments > len(strings.Fields(topic.Args)) && !strings.Contains(topic.Args, "…") {
				return word
			}
		}
	}
	return ""
}

func TestTheLinksOfTheDocsLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, page := range append(manualPages(t), "CHANGELOG.md") {
		content := readPage(t, page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(content, -1) {
			target, err := []byte(content), error(nil)
			if link[1] != "" {
				target, err = os.ReadFile(filepath.Join("..", filepath.Dir(page), link[1]))
			}
			target = regexp.MustCompile("[',:`]").ReplaceAll(target, nil) // an anchor drops the punctuation of its heading
			if heading := "(?mi)^#+ " + strings.ReplaceAll(link[2], "-", ".") + "$"; err != nil || link[2] != "" && !regexp.MustCompile(heading).Match(target) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}

func TestTheExampleWorkflowRunsTheREADMEsCheck(t *testing.T) {
	t.Parallel()
	_, check, _ := strings.Cut(readPage(t, "examples/github-workflow.yaml"), "- run: ")
	contains(t, readPage(t, "README.md"), "\n"+check+"```")
}
