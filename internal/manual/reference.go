package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
)

// ReferenceFile is the page's path in the repository.
const ReferenceFile = "docs/reference.md"

var generatedPart = regexp.MustCompile(`(?s)<!-- generated: ([a-z ]+) -->\n.*?<!-- end -->`)

// Reference returns the repository's reference with its generated parts written afresh, from the programs in bin.
func Reference(repository, bin string) (string, error) {
	page, err := os.ReadFile(filepath.Join(repository, ReferenceFile))
	if err != nil {
		return "", err
	}
	var programs []Program
	for _, name := range Programs {
		program, err := Read(bin, name)
		if err != nil {
			return "", err
		}
		programs = append(programs, program)
	}
	settings, err := readSchema(filepath.Join(repository, "internal/config/schema.json"))
	if err != nil {
		return "", err
	}
	heartbeat := programs[slices.Index(Programs, "heartbeat")].Topics[0] // unlike reconcile itself, it has --dry-run too
	parts := map[string]string{
		"common flags":    options(heartbeat.Options, true, ""),
		"commands":        commands(programs),
		"settings":        settings.keys("", ""),
		"job keys":        jobKeys(0, config.Tick),
		"openclaw keys":   jobKeys(config.Agent),
		"kubernetes keys": jobKeys(config.Container),
		"channels":        settings.channels(),
		"services":        services(),
	}
	return generatedPart.ReplaceAllStringFunc(string(page), func(old string) string {
		name := generatedPart.FindStringSubmatch(old)[1]
		return fmt.Sprintf("<!-- generated: %s -->\n%s<!-- end -->", name, parts[name])
	}), nil
}

// escape keeps Markdown from reading a sentence as markup.
var escape = strings.NewReplacer("<", `\<`, "*", `\*`, "~", `\~`).Replace

// commands explains each flag where it first appears in a program, and afterwards only names it.
func commands(programs []Program) string {
	var out strings.Builder
	for _, program := range programs {
		fmt.Fprintf(&out, "\n### %s\n\n", program.Name)
		explained := map[string]bool{}
		for _, topic := range program.Topics {
			var fresh []cli.Option
			var again []string
			for _, o := range program.OwnOptions(topic) {
				if key := o.Spellings[0] + o.Usage; !explained[key] {
					explained[key], fresh = true, append(fresh, o)
				} else if !o.Common {
					again = append(again, "`"+o.Spellings[0]+"`")
				}
			}
			fmt.Fprintf(&out, "- **`%s`**: %s", strings.TrimSpace(topic.Path+" "+topic.Args), escape(topic.Usage))
			if len(again) > 0 {
				fmt.Fprintf(&out, ". Takes %s", strings.Join(again, ", "))
			}
			out.WriteString("\n" + options(fresh, false, "  "))
		}
	}
	return out.String()
}

// options lists either the flags that are common to all programs, or the others.
func options(all []cli.Option, common bool, indent string) string {
	var out strings.Builder
	for _, o := range all {
		if o.Common != common {
			continue
		}
		fmt.Fprintf(&out, "%s- `%s`: %s", indent, strings.TrimSpace(strings.Join(o.Spellings, ", ")+" "+o.Value), escape(o.Usage))
		if o.Env != "" {
			fmt.Fprintf(&out, ", or set `%s`", o.Env)
		}
		out.WriteString("\n")
	}
	return out.String()
}

// jobKeys lists the keys that need one of these features of a host. A key that is only a group goes by its first part.
func jobKeys(features ...config.Feature) string {
	var out strings.Builder
	for _, field := range config.Fields {
		needs := field.Needs
		if needs == 0 && len(field.Parts) > 0 {
			needs = field.Parts[0].Needs
		}
		if field.Help == "" || !slices.Contains(features, needs) {
			continue
		}
		fmt.Fprintf(&out, "- `%s`: %s\n", field.Key, escape(field.Help))
		for _, part := range field.Parts {
			fmt.Fprintf(&out, "  - `%s`: %s", part.Key, escape(part.Help))
			if part.Needs == config.Agent && needs != config.Agent {
				out.WriteString(" OpenClaw only.")
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

func services() string {
	var out strings.Builder
	for _, service := range sender.Services() {
		fmt.Fprintf(&out, "- `%s`", service.Form)
		if service.Options != "" {
			fmt.Fprintf(&out, " (%s)", service.Options)
		}
		out.WriteString("\n")
	}
	return out.String()
}
