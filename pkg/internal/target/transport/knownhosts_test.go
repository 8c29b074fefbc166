package transport

import (
	"crypto/rand"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/sinter/sinter/pkg/stream"
)

func TestKnownHostsDecide(t *testing.T) {
	_, host := newKey()
	_, other := newKey()
	_, authority := newKey()
	fill := strings.NewReplacer("KEY", strings.TrimSpace(keyText(host)), "OTHER", strings.TrimSpace(keyText(other)), "SIGNER", strings.TrimSpace(keyText(authority)))
	certify := func(kind uint32, principal string, until uint64) ssh.PublicKey {
		cert := &ssh.Certificate{Key: host.PublicKey(), CertType: kind, ValidPrincipals: []string{principal}, ValidBefore: until}
		if err := cert.SignCert(rand.Reader, authority); err != nil {
			t.Fatal(err)
		}
		return cert
	}
	good := certify(ssh.HostCert, "web.test", ssh.CertTimeInfinity)
	for _, c := range []struct {
		name, file, alias string
		port              int
		offered           ssh.PublicKey
		refusal           string
	}{
		{name: "plain", file: "db,WEB.test KEY a comment of words"},
		{name: "saved on Windows", file: "\ufeffweb.test KEY\r\n"},
		{name: "after bad lines", file: "junk\n@what x\n@cert-authority\ndb ssh-ed25519 !\n@revoked db ssh-ed25519 !\nweb.test KEY"},
		{name: "one of several", file: "web.test OTHER\nweb.test KEY"},
		{name: "port", file: "[web.test]:2222 KEY", port: 2222},
		{name: "portless line for another port", file: "web.test KEY", port: 2222, refusal: "no line for [web.test]:2222"},
		{name: "port line for port 22", file: "[web.test]:22 KEY", refusal: "is unknown"},
		{name: "hashed", file: knownhosts.HashHostname("[web.test]:2222") + " KEY", port: 2222},
		{name: "hashed without the port", file: knownhosts.HashHostname("web.test") + " KEY", port: 2222, refusal: "is unknown"},
		{name: "wildcard", file: "[*.te?t]:2222 KEY", port: 2222},
		{name: "negated", file: "*.test,!web.* KEY", refusal: "is unknown"},
		{name: "alias", file: "[front]:2222 KEY", port: 2222, alias: "front"},
		{name: "alias as OpenSSH records it", file: "front KEY", port: 2222, alias: "front"},
		{name: "alias replaces the name", file: "web.test KEY", alias: "front", refusal: "no line for front"},
		{name: "changed", file: "# hosts\nweb.test OTHER", refusal: "file:2 records another"},
		{name: "damaged", file: "web.test ssh-ed25519 AAAA", refusal: "file:1 is damaged"},
		{name: "revoked", file: "web.test KEY\n@revoked * KEY", refusal: "file:2 (give"},
		{name: "revoked under another name", file: "web.test KEY\n@revoked db KEY", refusal: "is revoked"},
		{name: "revoked without a name", file: "web.test KEY\n@revoked KEY", refusal: "is revoked"},
		{name: "damaged revocation", file: "web.test KEY\n@revoked * ssh-ed25519 AAAA", refusal: "file:2 is damaged"},
		{name: "certificate", file: "@cert-authority *.test SIGNER", offered: good},
		{name: "wildcard principal", file: "@cert-authority * SIGNER", offered: certify(ssh.HostCert, "*.test", ssh.CertTimeInfinity)},
		{name: "recorded key in a stranger's certificate", file: "@cert-authority * OTHER\nweb.test KEY", offered: good},
		{name: "authority of other hosts", file: "@cert-authority db SIGNER", offered: good, refusal: "is unknown"},
		{name: "authority's key as a host key", file: "@cert-authority * KEY", refusal: "no certificate"},
		{name: "host key as an authority", file: "web.test SIGNER", offered: good, refusal: "has changed"},
		{name: "another host's certificate", file: "@cert-authority * SIGNER", offered: certify(ssh.HostCert, "db", ssh.CertTimeInfinity), refusal: "not valid"},
		{name: "expired", file: "@cert-authority * SIGNER", offered: certify(ssh.HostCert, "web.test", 1), refusal: "expired"},
		{name: "user's certificate", file: "@cert-authority * SIGNER", offered: certify(ssh.UserCert, "web.test", ssh.CertTimeInfinity), refusal: "user's"},
		{name: "revoked authority", file: "@cert-authority * SIGNER\n@revoked * SIGNER", offered: good, refusal: "is revoked"},
		{name: "revoked key in a certificate", file: "@cert-authority * SIGNER\n@revoked * KEY", offered: good, refusal: "is revoked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.offered == nil {
				c.offered = host.PublicKey()
			}
			known, err := readTrust(&stream.SSH{Address: "Web.Test", Port: max(c.port, 22), HostKeyAlias: c.alias, KnownHosts: write(t, fill.Replace(c.file))})
			if err == nil {
				if err = known.check(c.offered); err != nil {
					wantError(t, err, ssh.FingerprintSHA256(host.PublicKey()))
				}
			}
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
