package builtin

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var encodingFilters = []definition{
	{"b64encode", "encoding?", yielding(func(c *call) string {
		c.oneOf(0, "utf-8", "utf8")
		return base64.StdEncoding.EncodeToString([]byte(c.printed()))
	})},
	{"b64decode", "encoding?", yielding(func(c *call) string {
		c.oneOf(0, "utf-8", "utf8")
		data, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(c.printed(), " ", ""))
		if err != nil {
			c.fail("needs base64, with its padding")
		}
		return string(data)
	})},
	{"hash", "hashtype?", yielding(func(c *call) string {
		return c.digest(hashes[c.oneOf(0, "sha1", "md5", "sha224", "sha256", "sha384", "sha512")])
	})},
	{"checksum sha1", "", yielding(func(c *call) string { return c.digest(sha1.New) })},
	{"md5", "", yielding(func(c *call) string { return c.digest(md5.New) })},
	{"urlencode", "", yielding(urlencode)},
	{"urldecode", "", yielding(func(c *call) string {
		text, err := url.QueryUnescape(c.text())
		if err != nil || !utf8.ValidString(text) {
			c.fail("needs two hexadecimal digits after each %%, which together give UTF-8")
		}
		return text
	})},
	{"to_uuid", "namespace?", yielding(toUUID)},
	{"urlsplit", "query?", urlsplit},
}

var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

func (c *call) digest(start func() hash.Hash) string {
	h := start()
	h.Write([]byte(c.printed()))
	return hex.EncodeToString(h.Sum(nil))
}

// toUUID gives a UUID of version 5, by default in Ansible's own namespace.
func toUUID(c *call) string {
	namespace, err := hex.DecodeString(strings.ReplaceAll(c.textArg(0, "361e6d51-faec-444a-9079-341386da8e2e"), "-", ""))
	if err != nil || len(namespace) != 16 {
		c.fail("needs a UUID as namespace")
	}
	sum := sha1.Sum(append(namespace, c.printed()...))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

var pathEscapes = strings.NewReplacer("+", "%20", "%2F", "/")

func urlencode(c *call) string {
	var pairs []object.Value
	switch c.in.Kind {
	case object.Map:
		pairs = c.entries().Pairs()
	case object.List:
		pairs = c.elements()
	default:
		return pathEscapes.Replace(url.QueryEscape(c.printed()))
	}
	return c.join(pairs, "&", func(v object.Value) string {
		key, entry := c.pair(v)
		return url.QueryEscape(c.Str(key)) + "=" + url.QueryEscape(c.Str(entry))
	})
}

// urlParts splits as Python does. The library's parser would decode the parts, and refuse much that Python takes.
var urlParts = pattern(`^(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$`)

func urlsplit(c *call) object.Value {
	if strings.ContainsAny(c.text(), "\t\r\n") || c.text() != "" && c.text()[0] <= ' ' {
		c.fail("needs an address on one line, with no space before it")
	}
	c.plain()
	c.Spend(len(c.text()))
	m := urlParts().FindStringSubmatch(c.text())
	user, password, hostname, port := object.None, object.None, object.None, object.None
	login, server, hasLogin := cutLast(m[2], "@")
	if name, secret, hasSecret := strings.Cut(login, ":"); hasLogin {
		if user = object.Text(name); hasSecret {
			password = object.Text(secret)
		}
	}
	host, digits, _ := strings.Cut(server, ":")
	if strings.ContainsAny(m[2], "[]") {
		var closed bool
		host, digits, closed = strings.Cut(strings.TrimPrefix(server, "["), "]")
		if address, err := netip.ParseAddr(host); err != nil || !address.Is6() || !closed || strings.ContainsAny(login, "[]") {
			c.fail("needs an IPv6 address between brackets")
		}
		digits = strings.TrimPrefix(digits, ":")
	}
	if name, _, _ := strings.Cut(host, "%"); host != "" {
		hostname = object.Text(lower(name) + host[len(name):])
	}
	if digits != "" {
		n, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			c.fail("needs a port from 0 to 65535")
		}
		port = object.Integer(int(n))
	}
	parts, names := &object.Entries{}, strings.Fields("fragment hostname netloc password path port query scheme username")
	for i, part := range []object.Value{
		object.Text(m[5]), hostname, object.Text(m[2]), password, object.Text(m[3]), port, object.Text(m[4]), object.Text(lower(m[1])), user,
	} {
		parts.Put(object.Text(names[i]), part)
	}
	if !c.flag(0, false) {
		return parts.Value()
	}
	return parts.Get(object.Text(c.oneOf(0, names...)))
}
