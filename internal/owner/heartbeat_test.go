package owner

import "testing"

func TestIsTwoHourly(t *testing.T) {
	for expression, want := range map[string]bool{
		"0 */2 * * *": true, "17 1-23/2 * * *": true, "0 0,2,4,6,8,10,12,14,16,18,20,22 * * *": true,
		"0 */2 * * 1-5": false, "0 */2 1 * *": false, "0 */2 * 1 *": false, "0 8-18/2 * * *": false, "0 0-11 * * *": false,
		"0,30 */4 * * *": false, "* */2 * * *": false, "@daily": false, "@reboot": false, "": false,
	} {
		if got := IsTwoHourly(expression); got != want {
			t.Errorf("%q: got %t", expression, got)
		}
	}
}
