package capture

import (
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

var (
	privateKey = anyOf(`--- ?BEGIN [A-Z0-9 ]*PRIVATE KEY`, `AGE-SECRET-KEY-`, `PuTTY-User-Key-File`, `BEGIN OpenVPN Static key`,
		`(?m)^\s*(PrivateKey\s*=|Private-key-format:|client-key-data:)`)
	passwordHash = anyOf(`\$(1|apr1|2[abxy]?|5|6|7|y|gy|P|argon2i?d?|scrypt|sha1|pbkdf2[\w-]*)\$[\w./$=,+]{20,}`, `\{S?(SHA\d*|MD5)\}[\w+/=]{20,}`,
		`SCRAM-SHA-256\$\d`, `\bmd5[0-9a-f]{32}\b`, `\*[0-9A-F]{40}\b`, `grub\.pbkdf2\.sha512\.\d+\.\w{20}`)
	keyStore    = lazy.Regexp(`\.(key|p12|pfx|jks|keytab)$|htpasswd$|htdigest$`)
	urlPassword = lazy.Regexp(`://[^\s/:@]+:[^\s/@]+@`)
)

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// isSecret reports whether a file's content may reach the disk only encrypted.
func (c *capture) isSecret(f survey.File) bool {
	content := c.contents[f.Path]
	return f.Private || keyStore().MatchString(f.Path) || privateKey.Match(content) || passwordHash.Match(content) ||
		isRepositoryFile(f.Path) && urlPassword().Match(content)
}
