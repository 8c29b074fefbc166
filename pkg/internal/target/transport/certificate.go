package transport

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// addCertificate offers the certificate at path. Its private key is the agent's, an identity
// file's or, for KEY-cert.pub, that of the file KEY.
func (k *keys) addCertificate(path string) error {
	cert, ok := readPublic(path).(*ssh.Certificate)
	if !ok {
		return errors.New("cannot be read as a certificate")
	}
	list, signer := &k.matching, signerFor(cert, slices.Concat(k.matching, k.others))
	if signer == nil {
		candidates := slices.Clone(k.files)
		if beside, _, err := readIdentity(strings.TrimSuffix(path, "-cert.pub")); err == nil {
			candidates = append(candidates, beside)
		}
		list, signer = &k.files, signerFor(cert, candidates)
	}
	if signer == nil {
		return errors.New("is a certificate, and neither the agent nor an identity file has its private key")
	}
	isCert := func(s ssh.Signer) bool { return bytes.Equal(s.PublicKey().Marshal(), cert.Marshal()) }
	if !isCert(signer) {
		var err error
		if signer, err = ssh.NewCertSigner(cert, signer); err != nil {
			return err
		}
	}
	k.others = slices.DeleteFunc(k.others, isCert)
	*list = slices.Insert(slices.DeleteFunc(*list, isCert), 0, signer)
	return nil
}

// signerFor returns the signer of a certificate itself or, failing that, of its key.
func signerFor(cert *ssh.Certificate, signers []ssh.Signer) ssh.Signer {
	for _, key := range []ssh.PublicKey{cert, cert.Key} {
		for _, signer := range signers {
			if bytes.Equal(signer.PublicKey().Marshal(), key.Marshal()) {
				return signer
			}
		}
	}
	return nil
}
