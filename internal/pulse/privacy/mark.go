// Package privacy decides what in a project file must not be sent to a teammate: what its owner marked, and text that
// reads as private. It knows nothing of questions, so what is private never depends on who asks.
package privacy

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
)

// Mark is what the owner wrote about sharing a project, or one entry of it. The zero value says nothing.
type Mark struct {
	// Private is the marker that forbids sharing, such as "share: false", or "".
	Private string
	// Shared is set by `share: true`. Private wins over it.
	Shared bool
}

const (
	shareKeys   = " share shared shareable sharable sharing public teilen "
	privateKeys = " private isprivate confidential sensitive secret restricted privileged internal internalonly nda hidden donotshare dontshare noshare privat vertraulich geheim "
	labelKeys   = " tags tag labels label visibility sensitivity classification confidentiality privacy access audience category "
	// privateLabels count as a word of a label, as in "strictly-confidential".
	privateLabels = " private confidential sensitive secret restricted privileged hr personnel nda embargo embargoed mnpi disciplinary grievance litigation privat vertraulich geheim "
	// wholeLabels count only alone, since "legal-tech" and "internal-tools" are ordinary.
	wholeLabels = " legal personal internalonly donotshare dontshare noshare notshared humanresources legalhold legaladvice legalmatter attorneyclient peoplematter ownersonly owneronly onlyme recht "
	// productWords make a label name a kind of work, as in "private-cloud" and "hr-software".
	productWords = " cloud equity banking bank link network networks 5g sector computing preview beta endpoint endpoints label tech software system systems portal platform app analytics management rotation "
)

func has(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// ReadMark reads the markers among the keys of a project or an entry, however they are spelled. A value that is not
// understood, as in `share: ask me first`, forbids sharing.
func ReadMark(m yamlfile.Mapping) Mark {
	var mark Mark
	for key, value := range m.All {
		name := strings.Join(match.Words(key), "")
		if !has(shareKeys, name) && !has(privateKeys, name) && !has(labelKeys, name) {
			continue
		}
		for _, item := range value.Apart().List() {
			written := "…"
			if !item.IsList() && !item.IsMapping() {
				written = item.Text()
			}
			yes, err := text.ParseBool(written)
			switch {
			case written == "":
			case has(shareKeys, name) && err == nil && yes:
				mark.Shared = true
			case has(shareKeys, name),
				has(privateKeys, name) && (err != nil || yes),
				has(labelKeys, name) && slices.ContainsFunc(strings.Split(written, ","), IsPrivateLabel),
				has(" visibility audience access ", name) && has(" internal me owner self none ", match.Fold(written)):
				mark.Private = key + ": " + written
			}
		}
	}
	return mark
}

// IsPrivateLabel reports whether a tag, or a value such as a status, says that its owner is private.
func IsPrivateLabel(label string) bool {
	words := match.Words(label)
	if slices.ContainsFunc(words, func(word string) bool { return has(productWords, word) }) {
		return false
	}
	return has(wholeLabels, strings.Join(words, "")) || slices.ContainsFunc(words, func(word string) bool { return has(privateLabels, word) })
}
