package stoppable

import (
	"context"
	"errors"
	"testing"
)

func TestMakeDoesNotWaitOnceTheContextIsDone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if list, err := Make(ctx, Plain[byte], 3, 2*quickItems); len(list) != 3 || cap(list) != 2*quickItems || err != nil {
		t.Fatalf("got %d of %d items, and %v", len(list), cap(list), err)
	}
	stuck := func(int, int) []byte {
		cancel()
		<-t.Context().Done()
		return nil
	}
	if _, err := Make(ctx, stuck, 0, 2*quickItems); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
