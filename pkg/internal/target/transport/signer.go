package transport

import (
	"io"

	"golang.org/x/crypto/ssh"
)

// watchedSigner notes that it has signed, which it is asked to only once the server has accepted its key.
type watchedSigner struct {
	ssh.AlgorithmSigner
	used *[]ssh.PublicKey
}

func (s watchedSigner) SignWithAlgorithm(random io.Reader, data []byte, algorithm string) (*ssh.Signature, error) {
	*s.used = append(*s.used, s.PublicKey())
	return s.AlgorithmSigner.SignWithAlgorithm(random, data, algorithm)
}

// watchedMultiSigner keeps a signer's list of algorithms.
type watchedMultiSigner struct {
	watchedSigner
	algorithms []string
}

func (s watchedMultiSigner) Algorithms() []string { return s.algorithms }

// watchSigners returns signers that add their key to used when they sign. Keys from files and from an agent all choose their algorithm.
func watchSigners(signers []ssh.Signer, used *[]ssh.PublicKey) (watched []ssh.Signer) {
	for _, s := range signers {
		switch signer := s.(type) {
		case ssh.MultiAlgorithmSigner:
			s = watchedMultiSigner{watchedSigner{signer, used}, signer.Algorithms()}
		case ssh.AlgorithmSigner:
			s = watchedSigner{signer, used}
		}
		watched = append(watched, s)
	}
	return watched
}

// LoginKeys returns, in their wire form, the keys by which a connection was let in. For a certificate that is its authority's.
func LoginKeys(c Conn) (keys []string) {
	r, isRemote := c.(*remote)
	if !isRemote {
		return nil
	}
	for _, key := range r.loginKeys {
		if parsed, err := ssh.ParsePublicKey(key.Marshal()); err == nil {
			key = parsed // an agent's key has a type of its own
		}
		if certificate, is := key.(*ssh.Certificate); is {
			key = certificate.SignatureKey
		}
		keys = append(keys, string(key.Marshal()))
	}
	return keys
}
