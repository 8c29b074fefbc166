package merge

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
)

// partOf reads the fields of a part from JSON.
func partOf(fields string) (part Part, err error) {
	with, err := document.RawJSON([]byte("{" + fields + "}"))
	if err == nil {
		err = field.Decode("with", with, &part)
	}
	if err == nil {
		err = Check(with)
	}
	return part, err
}

const (
	iniPart     = `"merge": "ini", "section": "s", "key": "k", "value": 2`
	jsonPart    = `"merge": "json", "pointer": "/a/b~1c", "value": {"z": [1.50, "<"], "y": null}`
	jsonValue   = `{"z": [1.50, "<"], "y": null}`
	sshdPart    = `"merge": "key_value", "key": "k", "value": 2, "separator": " ", "before": "^Match \n"`
	replacePart = `"merge": "replace", "match": "^#?(port) \\d+$\n", "replacement": "\\1 $2"`
)

func TestEachFormatKeepsEveryOtherByte(t *testing.T) {
	for _, c := range []struct{ fields, old, present, absent string }{
		{iniPart, "", "[s]\nk = 2\n", ""},
		{iniPart, "k=0\r\n[t]\r\nk=1", "k=0\r\n[t]\r\nk=1\r\n\r\n[s]\r\nk = 2\r\n", "k=0\r\n[t]\r\nk=1"},
		{iniPart, "[s] ; c\n;k=0\nK :  1 ; why\n[t]\nk=1\n", "[s] ; c\n;k=0\nK :  2 ; why\n[t]\nk=1\n", "[s] ; c\n;k=0\n[t]\nk=1\n"},
		{iniPart, "[s]\n\ta=1\n\n# t\n[t]\n", "[s]\n\ta=1\n\tk=2\n\n# t\n[t]\n", "[s]\n\ta=1\n\n# t\n[t]\n"},
		{iniPart, "[s]\na = 1\n  more\nk = x\n  y\nb = 1", "[s]\na = 1\n  more\nk = 2\nb = 1", "[s]\na = 1\n  more\nb = 1"},
		{iniPart, "[s]\nk\n", "[s]\nk=2\n", "[s]\n"},
		{`"merge": "ini", "key": "k", "value": "a #b"`, "[s]\r\nk=1\r\n", "k = a #b\r\n[s]\r\nk=1\r\n", "[s]\r\nk=1\r\n"},
		{iniPart, "[s] ; unlike [t]\nk=1\n", "[s] ; unlike [t]\nk=2\n", "[s] ; unlike [t]\n"},
		{iniPart, "[s]\nk = \"a ;b\" # why\n", "[s]\nk = 2 # why\n", "[s]\n"},
		{iniPart, "[s]\na =\n  [1]\nk = 1\n", "[s]\na =\n  [1]\nk = 2\n", "[s]\na =\n  [1]\n"},
		{`"merge": "ini", "key": "k", "value": ""`, "k=1 ; why\n", "k=\n", ""},
		{`"merge": "ini", "key": "k", "value": 2, "separator": " "`, "a b=c\nk\t1\n", "a b=c\nk\t2\n", "a b=c\n"},
		{`"merge": "ini", "key": "k", "value": 2, "separator": " => "`, "k => 1\n", "k => 2\n", ""},
		{jsonPart, "", `{"a": {"b/c": ` + jsonValue + "}}\n", ""},
		{jsonPart, "\uFEFF{\r\n\t\"a\" : {\r\n\t\t\"x\" : 1e3\r\n\t}\r\n}", "\uFEFF{\r\n\t\"a\" : {\r\n\t\t\"x\" : 1e3,\r\n\t\t\"b/c\" : " + jsonValue + "\r\n\t}\r\n}", "\uFEFF{\r\n\t\"a\" : {\r\n\t\t\"x\" : 1e3\r\n\t}\r\n}"},
		{jsonPart, `{"a":{"b\/c":0, "x":1}}`, `{"a":{"b\/c":` + jsonValue + `, "x":1}}`, `{"a":{"x":1}}`},
		{jsonPart, `{"a":{"b/c":{"y":null,"z":[1.50,"\u003c"]}}}`, `{"a":{"b/c":{"y":null,"z":[1.50,"\u003c"]}}}`, `{"a":{}}`},
		{`"merge": "json", "pointer": "/1", "value": 1.0`, `[0, 1]`, `[0, 1]`, `[0]`},
		{replacePart, "#port 1\r\nsport 1\r\nport 22", "port $2\r\nsport 1\r\nport $2", "\r\nsport 1\r\n"},
		{`"merge": "replace", "match": "^old\\n", "replacement": "new\\nnewer\\n"`, "a\nold\r\nb\r\nold\n", "a\nnew\r\nnewer\r\nb\r\nnew\nnewer\n", "a\nb\r\n"},
		{`"merge": "replace", "match": "^old\\n", "replacement": ""`, "a\nold", "a\n", "a\n"},
		{`"merge": "replace", "match": "^old\\s*$", "replacement": "new"`, "a\nold \n", "a\nnew\n", "a\n"},
		{`"merge": "replace", "match": "^#?", "replacement": "#"`, "a\n#b\n", "#a\n#b\n", "a\nb\n"},
		{`"merge": "replace", "match": "a\\nb\\nc", "replacement": "\\g<0>"`, "a\nb\r\nc\n", "a\nb\r\nc\n", "\n"},
		{sshdPart, "a 1\nMatch x\nMatch y\n", "a 1\nk 2\nMatch x\nMatch y\n", "a 1\nMatch x\nMatch y\n"},
		{sshdPart, "a 1\nMatch x\n\tk 1\n", "a 1\nk 2\nMatch x\n\tk 1\n", "a 1\nMatch x\n\tk 1\n"},
		{sshdPart, "k 1\nMatch x\n  k 1\nMatch y\n  k 0\n", "k 2\nMatch x\n  k 1\nMatch y\n  k 0\n", "Match x\n  k 1\nMatch y\n  k 0\n"},
		{sshdPart, "Match x\nk 1\n", "Match x\nk 2\n", "Match x\n"},
		{`"merge": "line", "line": "new", "after": "^a"`, "a\nab\nc", "a\nab\nnew\nc", "a\nab\nc"},
		{`"merge": "line", "line": "new", "after": "^z"`, "a\n", "a\nnew\n", "a\n"},
	} {
		part, err := partOf(c.fields)
		if err != nil {
			t.Fatal(c.fields, err)
		}
		for present, want := range map[bool]string{true: c.present, false: c.absent} {
			for _, from := range []string{c.old, want} {
				if got, err := part.Into([]byte(from), present); err != nil || string(got) != want {
					t.Errorf("%s, present=%t: %q becomes %q, %v; want %q", c.fields, present, from, got, err, want)
				}
			}
		}
	}
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	for _, c := range []struct{ fields, old, cause string }{
		{iniPart, "[s]\nk=1\n[t]\n[s]\nk=3\n", "lines 2 and 5 both set"},
		{iniPart, "a=1\n[s\n", "line 2 is not understood"},
		{iniPart, "[s]\na=1\n  k=1\n", "line 3 may be a key"},
		{jsonPart, "{\n// comment\n}", "line 2 is not JSON"},
		{jsonPart, "{\"a\": {},\n\"a\": {}}", "lines 1 and 2 both have"},
		{jsonPart, "{\n\"a\": 1}", "line 2 is no object"},
		{`"merge": "replace", "match": "a", "replacement": "aa"`, "b\na\n", "never converge: match finds something to change again on line 2"},
		{`"merge": "replace", "match": "a", "replacement": "\\2"`, "a", "names a group"},
		{`"merge": "ini", "key": "k", "value": "a\nb"`, "", "one line"},
		{`"merge": "ini", "key": "a=b", "value": 1`, "", "cannot hold the separator"},
		{`"merge": "ini", "key": "a b", "value": 1, "separator": " "`, "", "cannot hold the separator"},
		{`"merge": "ini", "section": "[s]", "key": "k", "value": 1`, "", "without its brackets"},
		{iniPart, "[s]\nk=a \\\nb\n", "line 2 ends in a backslash"},
		{`"merge": "json", "pointer": "a.b", "value": 1`, "", "JSON pointer"},
	} {
		part, err := partOf(c.fields)
		if err == nil {
			_, err = part.Into([]byte(c.old), true)
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s on %q gives %v, want %q", c.fields, c.old, err, c.cause)
		}
	}
}

func FuzzEachFormatConverges(f *testing.F) {
	f.Add("[s]\r\nk : 1 ; c\n  more\n[t]\n", uint8(0), true)
	f.Add(`{"a": {"x": [1], "b/c": 2}}`, uint8(1), false)
	f.Add("#port 1\r\n", uint8(2), true)
	f.Fuzz(func(t *testing.T, old string, sort uint8, present bool) {
		part, _ := partOf([]string{iniPart, jsonPart, replacePart}[sort%3])
		once, err := part.Into([]byte(old), present)
		if err != nil {
			return
		}
		twice, err := part.Into(once, present)
		if err != nil || !bytes.Equal(once, twice) || part.Merge == "json" && present && !json.Valid(bytes.TrimPrefix(once, []byte(byteOrderMark))) {
			t.Errorf("%q became %q, and then %q, %v", old, once, twice, err)
		}
	})
}
