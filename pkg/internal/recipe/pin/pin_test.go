package pin_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/internal/recipe/pin"
)

// Saved plans hold seals, so how one is made cannot change. This one is from openssl dgst -sha256 -hmac.
func TestASealIsAnHMACOfNameAndContent(t *testing.T) {
	t.Setenv(pin.KeyVariable, "0123456789abcdef0123456789abcdef")
	key, err := pin.FindKey(false)
	if got := key.Seal("/vars/a", []byte("hush")); err != nil || got != "b7ea44e6:2efcf3940dbd9377bf2d68b998bc7f49" {
		t.Errorf("the seal is %s, %v", got, err)
	}
}

func TestRunsThatStartTogetherAgreeOnOnePrivateKey(t *testing.T) {
	state := t.TempDir()
	t.Setenv(pin.KeyVariable, "")
	t.Setenv("XDG_STATE_HOME", state)
	if key, err := pin.FindKey(false); key != nil || err != nil {
		t.Fatalf("a key came from nowhere: %v", err)
	}
	seals := make([]string, 4)
	var all sync.WaitGroup
	for i := range seals {
		all.Go(func() {
			key, _ := pin.FindKey(true)
			seals[i] = key.Seal("a", nil)
		})
	}
	all.Wait()
	if seals = slices.Compact(seals); len(seals) != 1 || seals[0] == "" {
		t.Errorf("the seals are %q", seals)
	}
	files, _ := filepath.Glob(filepath.Join(state, "sinter", "*"))
	if info, err := os.Stat(filepath.Join(state, "sinter", "plan-key")); err != nil || info.Mode() != 0o600 || len(files) != 1 {
		t.Errorf("the folder holds %q, and the key is %v, %v", files, info, err)
	}
}

func TestALargeSourceIsReadAgainOnlyIfItWasWritten(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "large"), make([]byte, 300_000)
	write := func(year int) {
		at := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
		if err := errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	write(2001)
	pinned, err := new(pin.Store).PinSource(path, false)
	var stage pin.Store
	if err = cmp.Or(err, stage.CheckSource(pinned)); err != nil {
		t.Fatal(err)
	}
	if write(2002); stage.CheckSource(pinned) != nil || new(pin.Store).CheckSource(pinned) != nil {
		t.Error("the same bytes are refused")
	}
	data[0] = 1
	if write(2003); stage.CheckSource(pinned) == nil || new(pin.Store).CheckSource(pinned) == nil {
		t.Error("other bytes pass")
	}
}
