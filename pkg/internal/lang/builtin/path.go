package builtin

import (
	"cmp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// Python's functions for paths clean nothing up, unlike Go's: the basename of /a/ is empty.
var pathFilters = []definition{
	{"basename", "", func(c *call) object.Value {
		_, name, _ := cutLast(c.text(), "/")
		return c.in.Like(name)
	}},
	{"dirname", "", func(c *call) object.Value {
		folder := c.text()[:strings.LastIndexByte(c.text(), '/')+1]
		return c.in.Like(cmp.Or(strings.TrimRight(folder, "/"), folder))
	}},
	{"splitext", "", func(c *call) object.Value {
		_, name, _ := cutLast(c.text(), "/")
		extension := ""
		if _, after, found := cutLast(strings.TrimLeft(name, "."), "."); found {
			extension = "." + after
		}
		return object.TupleOf(c.in.Like(strings.TrimSuffix(c.text(), extension)), c.in.Like(extension))
	}},
	{"path_join", "", yielding(pathJoin)},
}

func pathJoin(c *call) string {
	if c.in.Kind == object.String {
		return c.in.Text
	}
	parts := c.list(c.in)
	if len(parts) == 0 {
		c.fail("needs at least one part")
	}
	path := &object.Buffer{}
	for _, part := range parts {
		switch {
		case part.Kind != object.String || part.Mark == object.Safe:
			c.fail("needs a list of plain texts, and finds %s", part.Describe())
		case strings.HasPrefix(part.Text, "/"):
			path = &object.Buffer{}
		case path.Len() > 0 && !strings.HasSuffix(path.String(), "/"):
			path.Add("/")
		}
		path.Add(part.Text)
	}
	return path.String()
}
