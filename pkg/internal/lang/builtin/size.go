package builtin

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

func fileSize(c *call) string {
	size, ok := c.toFloat()
	if !ok || math.IsNaN(size) || math.IsInf(size, 0) {
		c.fail("needs a number")
	}
	base, units := 1000.0, strings.Fields("kB MB GB TB PB EB ZB YB")
	if c.flag(0, false) {
		base, units = 1024, strings.Fields("KiB MiB GiB TiB PiB EiB ZiB YiB")
	}
	if size == 1 {
		return "1 Byte"
	} else if size < base {
		return c.Str(object.Truncate(size)) + " Bytes"
	}
	next := base * base
	for ; size >= next && len(units) > 1; units = units[1:] {
		next *= base
	}
	return strconv.FormatFloat(base*size/next, 'f', 1, 64) + " " + units[0]
}

// sizePrefixes has the letter of each power of 1024.
var sizePrefixes = []string{"B", "K", "M", "G", "T", "P", "E", "Z", "Y"}

func humanReadable(c *call) string {
	size, power := c.number(c.in), 0
	if c.given(1) {
		power = max(slices.Index(sizePrefixes, strings.ToUpper(c.textArg(1, ""))), 0)
	}
	for !c.given(1) && power < len(sizePrefixes)-1 && c.Order(c.in.Fraction(), object.Real(math.Ldexp(1, 10*(power+1)))) >= 0 {
		power++
	}
	unit := "Bytes"
	if c.flag(0, false) {
		unit = "bits"
	}
	if power > 0 {
		unit = sizePrefixes[power] + unit[:1]
	}
	return c.Format(object.Real(math.Ldexp(size, -10*power)), ".2f") + " " + unit
}

var humanSize = pattern(`^\s*(\d+\.?\d*|\.\d+)\s*([A-Za-z]*)\s*$`)

func humanToBytes(c *call) object.Value {
	const advice = "needs a size such as 512, 10M or 1.5 GB (or Gb with isbits)"
	m := humanSize().FindStringSubmatch(c.printed())
	if m == nil {
		c.fail(advice)
	}
	size, _ := strconv.ParseFloat(m[1], 64)
	unit, letter, word := m[2], byte('B'), "byte"
	if unit == "" && c.given(0) {
		unit = c.textArg(0, "")
	}
	if c.flag(1, false) {
		letter, word = 'b', "bit"
	}
	if m[2] != "" || c.given(0) {
		power := slices.Index(sizePrefixes, strings.ToUpper(unit[:min(1, len(unit))]))
		if power < 0 || len(unit) > 1 && unit[1] != letter && !strings.Contains(strings.ToLower(unit), word) {
			c.fail(advice)
		}
		size = math.Ldexp(size, 10*power)
	}
	return object.Truncate(math.RoundToEven(size))
}
