package stream_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	begin = `{"record":"begin","version":1}` + "\n"
	end   = `{"record":"end"}` + "\n"
	whole = begin + `{"record":"custom","host":"wéb","n":12345678901234567890, "html":"<&>"}` + "\n" + end
)

// copyAll is the least custom step.
func copyAll(text string) (string, error) {
	var copied strings.Builder
	in, out := stream.NewReader(strings.NewReader(text)), stream.NewWriter(&copied)
	for {
		line, err := in.Next()
		if err == io.EOF {
			return copied.String(), nil
		} else if err != nil {
			return copied.String(), err
		}
		out.Copy(line)
	}
}

func TestAStreamIsCopiedExactlyHoweverItWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	for name, saved := range map[string]string{
		"clean":            whole,
		"CRLF":             strings.ReplaceAll(whole, "\n", "\r\n"),
		"BOM":              "\ufeff" + whole,
		"UTF-16":           utf16,
		"blank lines":      strings.ReplaceAll(whole, "\n", "\n \n"),
		"no final newline": strings.TrimSpace(whole),
	} {
		if got, err := copyAll(saved); err != nil || got != whole {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestNoCutStreamIsTakenForAWholeOne(t *testing.T) {
	for size := range len(whole) - 1 {
		if _, err := copyAll(whole[:size]); err == nil {
			t.Errorf("accepted %q", whole[:size])
		}
	}
}

func TestACutIsTheSameWithinALineAndAfterIt(t *testing.T) {
	for _, text := range []string{begin, begin + `{"record":"res`} {
		if _, err := copyAll(text); !errors.Is(err, stream.ErrCut) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestBadFramingIsNamed(t *testing.T) {
	for want, text := range map[string]string{
		"is empty":                     "",
		"does not start with a begin":  end,
		"has version 2":                `{"record":"begin","version":2}`,
		"line 2 is a second begin":     begin + begin,
		"line 3 comes after the end":   begin + end + end,
		"give jq its -c option":        "{\n  \"record\": \"begin\"\n}\n",
		"it is a JSON array":           begin + "[]\n",
		`"record" cannot be a JSON`:    begin + `{"record":1}` + "\n",
		`line 2 has no "record"`:       begin + "null\n",
		"line 2 is longer than 32 MiB": begin + strings.Repeat("x", 32<<20+1),
	} {
		if _, err := copyAll(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWrittenRecordReadsBack(t *testing.T) {
	want := stream.Outcome{Execution: stream.Execution{Recipe: "r", Host: "h"}, Status: stream.StatusNotRun, Reason: "two\nlines"}
	text := bytes.NewBufferString(begin)
	if err := stream.NewWriter(text).Write(want); err != nil {
		t.Fatal(err)
	}
	in := stream.NewReader(text)
	in.Next()
	line, _ := in.Next()
	var got stream.Outcome
	if err := line.Decode(&got); err != nil || !reflect.DeepEqual(got, want) || line.Execution != want.Execution {
		t.Errorf("got %+v, %v", got, err)
	}
	if line.Decode(new(stream.Start)) == nil {
		t.Error("an outcome was decoded as a start")
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{whole, begin, end, "\xff\xfe{\x00", begin + "{\"record\":\"\\u0065nd\"}", whole + whole} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		copied, err := copyAll(text)
		if err != nil {
			return
		}
		if again, err := copyAll(copied); err != nil || again != copied {
			t.Errorf("the copy %q reads as %q, %v", copied, again, err)
		}
		last := strings.LastIndexByte(strings.TrimSuffix(copied, "\n"), '\n')
		if _, err := copyAll(copied[:last+1]); !errors.Is(err, stream.ErrCut) {
			t.Errorf("without its last line: %v", err)
		}
	})
}
