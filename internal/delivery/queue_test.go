package delivery

import (
	"slices"
	"testing"
	"time"
)

func TestMessagesOfTwoFoldersGoOutInOrderOfArrival(t *testing.T) {
	at := func(id int, second int64) Message {
		return Message{ID: id, Kind: KindAlert, Queued: time.Unix(second, 0)}
	}
	main := []Message{at(1, 10), at(2, 30), at(3, 25)} // the clock was set back before the last
	spare := []Message{at(firstSpareID, 20), at(firstSpareID+1, 40)}
	var got []int
	for _, m := range inSendingOrder(interleave(main, spare)) {
		got = append(got, m.ID)
	}
	if want := []int{1, firstSpareID, 2, 3, firstSpareID + 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
