package transport

import (
	"bytes"
	"errors"
	"slices"

	"golang.org/x/crypto/ssh"
)

// hostKeyAlgorithms lists, best first, each type of key with an algorithm for it and for its certificates.
var hostKeyAlgorithms = []struct{ keyType, plain, certified string }{
	{ssh.KeyAlgoED25519, ssh.KeyAlgoED25519, ssh.CertAlgoED25519v01},
	{ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA256, ssh.CertAlgoECDSA256v01},
	{ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA384, ssh.CertAlgoECDSA384v01},
	{ssh.KeyAlgoECDSA521, ssh.KeyAlgoECDSA521, ssh.CertAlgoECDSA521v01},
	{ssh.KeyAlgoRSA, ssh.KeyAlgoRSASHA512, ssh.CertAlgoRSASHA512v01},
	{ssh.KeyAlgoRSA, ssh.KeyAlgoRSASHA256, ssh.CertAlgoRSASHA256v01},
}

// algorithms asks first for what the file can vouch for. The rest follow so
// that a refusal has a fingerprint to show.
func (k *knownHosts) algorithms() []string {
	var recorded, certified, rest []string
	for _, a := range hostKeyAlgorithms {
		isRecorded := slices.ContainsFunc(k.keys, func(key knownKey) bool { return key.Type() == a.keyType })
		switch {
		case isRecorded && k.authorities != nil:
			recorded = append(recorded, a.certified, a.plain)
		case isRecorded:
			recorded = append(recorded, a.plain)
		case k.authorities != nil:
			certified = append(certified, a.certified)
			fallthrough
		default:
			rest = append(rest, a.plain)
		}
	}
	return slices.Concat(recorded, certified, rest)
}

// vouch returns the line by which a key is recorded or certified for the host, or says why there is none.
func (k *knownHosts) vouch(offered ssh.PublicKey) (int, error) {
	key := bare(offered)
	if line := lineOf(key, k.keys); line != 0 {
		return line, nil
	}
	if cert, ok := offered.(*ssh.Certificate); ok {
		if line := lineOf(cert.SignatureKey, k.authorities); line != 0 {
			if err := k.checkCertificate(cert); err != nil {
				return 0, Untrusted.errorf("the certificate of its host key %s, from the authority at %s:%d, is not valid: %v (issue a new one)", describe(key), k.file, line, err)
			}
			return line, nil
		}
	}
	return 0, k.refusal(key)
}

func (k *knownHosts) checkCertificate(cert *ssh.Certificate) error {
	if cert.CertType != ssh.HostCert {
		return errors.New("it is a user's certificate")
	}
	// OpenSSH lets a host's principals hold wildcards, and the library does not.
	principal := k.name
	if i := slices.IndexFunc(cert.ValidPrincipals, func(p string) bool { return matchPattern(p, k.name) }); i >= 0 {
		principal = cert.ValidPrincipals[i]
	}
	return new(ssh.CertChecker).CheckCert(principal, cert)
}

// identity is the name under which OpenSSH records the host.
func (k *knownHosts) identity() string { return k.identities[len(k.identities)-1] }

func (k *knownHosts) refusal(key ssh.PublicKey) error {
	identity := k.identity()
	switch {
	case k.keys != nil:
		at := max(0, slices.IndexFunc(k.keys, func(known knownKey) bool { return known.Type() == key.Type() }))
		return Untrusted.errorf("its host key has changed: it offers %s, and %s:%d records another for %s (someone may be intercepting the connection; if the host was reinstalled, check the fingerprint and replace that line)", describe(key), k.file, k.keys[at].line, identity)
	case k.damaged != 0:
		return Untrusted.errorf("its host key %s is unknown: the line for %s at %s:%d is damaged (check the fingerprint, and record the key again)", describe(key), identity, k.file, k.damaged)
	case k.authorities != nil:
		return Untrusted.errorf("its host key %s is unknown: it has no certificate from the authority at %s:%d (certify the key, or check the fingerprint and record it for %s)", describe(key), k.file, k.authorities[0].line, identity)
	}
	return Untrusted.errorf("its host key %s is unknown: %s has no line for %s (check the fingerprint on the host, then record the key by logging in once with ssh, or with ssh-keyscan)", describe(key), k.file, identity)
}

func describe(key ssh.PublicKey) string { return key.Type() + " " + ssh.FingerprintSHA256(key) }

// lineOf returns the line that holds key, or 0.
func lineOf(key ssh.PublicKey, among []knownKey) int {
	for _, known := range among {
		if sameKey(known.PublicKey, key) {
			return known.line
		}
	}
	return 0
}

// sameKey takes a certificate for the key that it certifies.
func sameKey(a, b ssh.PublicKey) bool { return bytes.Equal(bare(a).Marshal(), bare(b).Marshal()) }

func bare(key ssh.PublicKey) ssh.PublicKey {
	// An agent's keys come unparsed.
	if parsed, err := ssh.ParsePublicKey(key.Marshal()); err == nil {
		if cert, ok := parsed.(*ssh.Certificate); ok {
			return cert.Key
		}
	}
	return key
}
