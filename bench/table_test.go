//go:build bench

package bench

import (
	"fmt"
	"strings"
)

func printHeader(columns ...string) {
	fmt.Println()
	printRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func result(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// printFaster prints the row of some work that should be faster than its peer by a factor. Times are in milliseconds.
func printFaster(work, beside string, ours, peer, factor float64) {
	measured := fmt.Sprintf("%.1f× faster (%.1f against %.1f ms)", peer/ours, ours, peer)
	printRow(work, beside, measured, fmt.Sprintf("%g× faster", factor), result(peer/ours >= factor))
}

// printSlower is printFaster for work that may be slower than its peer.
func printSlower(work, beside string, ours, peer, factor float64) {
	measured := fmt.Sprintf("%.1f× slower (%.1f against %.1f ms)", ours/peer, ours, peer)
	printRow(work, beside, measured, fmt.Sprintf("at most %g× slower", factor), result(ours/peer <= factor))
}
