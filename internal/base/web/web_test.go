package web

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock stands still
		time.Sleep(25 * 365 * 24 * time.Hour) // it starts in 2000, when Unix times were shorter
		soon := time.Now().Add(time.Minute)
		for value, want := range map[string]time.Duration{
			"": 0, "soon": 0, "-5": 0, "NaN": 0, "30": 30 * time.Second, "0.2": time.Second,
			"31536000": LongestWait, "99999999999999999999": LongestWait, "Fri, 31 Dec 2084 23:59:59 GMT": LongestWait,
			fmt.Sprint(soon.Unix()): time.Minute, fmt.Sprint(soon.UnixMilli()): time.Minute, fmt.Sprint(soon.Unix() - 120): 0,
			soon.UTC().Format(http.TimeFormat): time.Minute,
		} {
			if got := RetryAfter(value); got != want {
				t.Errorf("%q: got %s, want %s", value, got, want)
			}
		}
	})
}
