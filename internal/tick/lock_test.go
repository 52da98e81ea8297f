//go:build unix

package tick

import "testing"

func TestJobsWithNoLockDoNotWaitForEachOther(t *testing.T) {
	f := newFixture(t, "")
	for _, one := range []*fixture{f, f.follower("")} {
		unlock, err := at(0).gather(one.job).waitForLock(cancelled(t))
		if t.Cleanup(unlock); err != nil {
			t.Error(err)
		}
	}
}
