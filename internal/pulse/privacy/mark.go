// Package privacy decides what in a project file must not be sent to a teammate: what its owner marked, and text that
// reads as private. It knows nothing of questions, so what is private never depends on who asks.
package privacy

import (
	"cmp"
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
	labelKeys   = " tags tag labels label visibility sensitivity classification confidentiality privacy access audience category type kind flags "
	// levelKeys also forbid with "true" or "high".
	levelKeys = " sensitivity confidentiality privacy "
	// groupKeys hold more keys about the same thing. A marker under any other key, such as notes, is about that alone.
	groupKeys = " meta metadata pulse settings options "
	// privateLabels count as a word of a label, as in "strictly-confidential".
	privateLabels = " private confidential sensitive secret restricted privileged hr personnel nda embargo embargoed mnpi disciplinary grievance litigation privat vertraulich geheim "
	// wholeLabels count only alone, since "legal-tech" and "internal-tools" are ordinary.
	wholeLabels = " legal personal internalonly donotshare dontshare noshare notshared humanresources legalhold legaladvice legalmatter attorneyclient peoplematter ownersonly owneronly onlyme recht "
	// productWords, after a private word, make a label name a kind of work, as in "private-cloud" and "hr-software".
	productWords = " cloud equity banking bank link network networks 5g sector computing preview beta endpoint endpoints label tech software system systems portal platform app analytics management rotation "
)

func has(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// ReadMark reads the markers among the keys of a project or an entry, however they are spelled. A value that is not
// understood, as in `share: ask me first`, forbids sharing.
func ReadMark(m yamlfile.Mapping) Mark {
	var mark Mark
	for key, value := range m.All {
		name := strings.Join(match.Words(key), "")
		items := value.Apart().List()
		if len(items) == 0 && forbids(key, "") {
			mark.Private = key + ":"
		}
		for _, item := range items {
			switch {
			case item.IsMapping() && has(groupKeys+labelKeys, name):
				mark.Private = cmp.Or(mark.Private, ReadMark(item.Mapping()).Private)
			case item.IsMapping() || item.IsList():
				if forbids(key, "…") {
					mark.Private = key + ": …"
				}
			case forbids(key, item.Text()):
				mark.Private = key + ": " + item.Text()
			case has(shareKeys, name):
				mark.Shared = true
			default:
				mark.Private = cmp.Or(mark.Private, swallowedMarker(item.Text()))
			}
		}
		mark.Private = cmp.Or(mark.Private, swallowedMarker(key))
	}
	return mark
}

// forbids reports whether a key with this value is a marker against sharing.
func forbids(key, value string) bool {
	words := match.Words(key)
	name := strings.Join(words, "")
	yes, err := text.ParseBool(value)
	no := err == nil && !yes
	switch {
	case has(shareKeys, name):
		return !yes
	case has(privateKeys, name):
		return !no
	case has(levelKeys, name) && (yes || match.Fold(value) == "high"),
		has(" visibility audience access ", name) && has(" internal me owner self none hidden ", match.Fold(value)):
		return true
	case has(labelKeys, name):
		return slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",;|#/", r) }), IsPrivateLabel)
	case no: // `share_with_team: false`
		return slices.ContainsFunc(words, func(word string) bool { return has(" share shared shareable visible ", word) })
	}
	return yes && IsPrivateLabel(strings.TrimPrefix(strings.Join(words, " "), "is ")) // `is_confidential: true`
}

// swallowedMarker returns a marker that YAML took for text, or "". That happens to one that is indented under a
// `summary: >`, and to `{share:false}` without its space.
func swallowedMarker(s string) string {
	if !strings.Contains(s, ":") {
		return ""
	}
	return markerInText().FindString(s)
}

var markerInText = text.Pattern(`(?im)\b(shared? *: *(false|no)|(private|confidential) *: *(true|yes))$`)

// IsPrivateLabel reports whether a tag, or a value such as a status, says that its owner is private.
func IsPrivateLabel(label string) bool {
	words := match.Words(label)
	for i, word := range words {
		namesWork := slices.ContainsFunc(words[i+1:], func(later string) bool { return has(productWords, later) })
		if has(privateLabels, word) && !namesWork {
			return true
		}
	}
	return has(wholeLabels, strings.Join(words, ""))
}
