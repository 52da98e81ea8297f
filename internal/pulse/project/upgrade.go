package project

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// earlierMarker matches every "key: value" that kept something private in the releases without approvals. It matches
// more than those did, which is the safe side.
var earlierMarker = text.Pattern(`(?i)priva|confident|vertraul|geheim|secret|sensitiv|restrict|privileg|hidden|embargo|mnpi|disciplin|grievance|` +
	`litigation|legal|person(al|nel)|human.?res|people.?matter|attorney|\b(hr|nda|recht)\b|(no|not|n.?t).?shar|only|` +
	`^\w*(shar|teilen|public|visib|audience|access|internal)`)

// MayHaveEarlierMarker reports whether such a release may have kept the project private. Only the upgrade asks.
func (p *Project) MayHaveEarlierMarker() bool {
	return p.Err != nil || earlierMarker().MatchString("slug: "+p.Slug) || hasEarlierMarker("", p.root.Value)
}

// unmarkedKeys hold prose, or a marker that is still understood.
var unmarkedKeys = strings.Fields("share private summary notes what event name role org who to source team_context related_artifacts watch_queries")

func hasEarlierMarker(key string, v yamlfile.Value) bool {
	switch v = v.Apart(); {
	case slices.Contains(unmarkedKeys, key):
		return false
	case v.IsMapping():
		found := !slices.Contains([]string{"stakeholders", "commitments", "timeline"}, key) && markerOf(v.Mapping()) != ""
		for inner, value := range v.Mapping().All {
			found = found || hasEarlierMarker(inner, value)
		}
		return found
	case v.IsList():
		return slices.ContainsFunc(v.List(), func(item yamlfile.Value) bool { return hasEarlierMarker(key, item) })
	}
	return earlierMarker().MatchString(key + ": " + v.Text())
}
