package stream_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

// The files in testdata/v1 are what users have saved: never regenerate them.
func TestNoFieldOfVersion1IsLost(t *testing.T) {
	for _, name := range []string{"request", "plan", "journal"} {
		text, err := os.ReadFile("testdata/v1/" + name + ".ndjson")
		if err != nil {
			t.Fatal(err)
		}
		for in := stream.NewReader(bytes.NewReader(text)); ; {
			line, err := in.Next()
			if err == io.EOF {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			stored, written := fields(t, line.JSON), fields(t, rewrite(t, line))
			for field, want := range stored {
				if got, ok := written[field]; !ok || !reflect.DeepEqual(got, want) {
					t.Errorf("%s:%d: %s was %v and is now %v", name, line.Number, field, want, got)
				}
			}
		}
	}
}

// rewrite takes a line through its Go type.
func rewrite(t *testing.T, line stream.Line) []byte {
	for _, record := range []stream.Record{
		new(stream.Begin), new(stream.Journal), new(stream.Target), new(stream.Vars), new(stream.Resource), new(stream.Run),
		new(stream.Start), new(stream.Progress), new(stream.Facts), new(stream.Result), new(stream.Outcome), new(stream.End),
	} {
		var text bytes.Buffer
		if line.Decode(record) == nil && stream.NewWriter(&text).Write(record) == nil {
			return text.Bytes()
		}
	}
	t.Fatalf("no type takes %s", line.JSON)
	return nil
}

func fields(t *testing.T, text []byte) (object map[string]any) {
	if err := json.Unmarshal(text, &object); err != nil {
		t.Fatal(err)
	}
	return object
}
