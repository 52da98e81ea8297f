package testhost

import (
	"fmt"
	"strings"
)

// PastLimits returns YAML that breaks each limit, keyed by words of the refusal that it should get.
func PastLimits(size int) map[string]string {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for level := 1; level < 12; level++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", level, strings.Repeat(fmt.Sprintf("*a%d, ", level-1), 9))
	}
	past := map[string]string{
		"larger than the limit":                   strings.Repeat("- x\n", size/4+1),
		"nesting is deeper":                       strings.Repeat("[", 101) + strings.Repeat("]", 101),
		"nesting is deeper than the limit":        strings.Repeat("[", size),
		"nesting is deeper than the limit of 100": "a: &a [*a]",
		"aliases expand":                          bomb,
	}
	if list := "[" + strings.Repeat("x,", 1_000_001) + "]"; len(list) <= size {
		past["more than the limit of 1000000 values"] = list
	}
	return past
}
