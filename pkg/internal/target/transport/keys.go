package transport

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/sinter/sinter/pkg/stream"
)

// keys are the user's keys for one login.
type keys struct {
	// matching and others are the agent's keys: those of the identity files, and the rest.
	matching, others, files []ssh.Signer
	agent                   net.Conn
	// used names the identity files that gave a key, and remarks say why others did not.
	used, remarks []string
}

func findKeys(s *stream.SSH, wait time.Duration) *keys {
	k := new(keys)
	k.others = k.askAgent(cmp.Or(s.IdentityAgent, os.Getenv("SSH_AUTH_SOCK")), wait)
	certificates := slices.Clone(s.CertificateFiles)
	for _, path := range s.IdentityFiles {
		if _, ok := readPublic(path).(*ssh.Certificate); ok {
			certificates = append(certificates, path)
		} else {
			k.note(path, k.addIdentity(path))
		}
	}
	// Each goes to the front, because a server that is given certificates seldom takes the bare key.
	for _, path := range slices.Backward(certificates) {
		k.note(path, k.addCertificate(path))
	}
	if s.IdentitiesOnly {
		k.others = nil
	}
	return k
}

// note records that a file gave a key, or why it did not.
func (k *keys) note(path string, unusable error) {
	if unusable != nil {
		k.remarks = append(k.remarks, fmt.Sprintf("%s %v", path, unusable))
	} else {
		k.used = append(k.used, path)
	}
}

func (k *keys) askAgent(socket string, wait time.Duration) (signers []ssh.Signer) {
	if socket == "" || socket == "none" {
		return nil
	}
	var err error
	if k.agent, err = net.DialTimeout("unix", socket, wait); err == nil {
		k.agent.SetDeadline(time.Now().Add(wait))
		signers, err = agent.NewClient(k.agent).Signers()
	}
	if err != nil {
		k.remarks = append(k.remarks, "the agent at "+socket+" does not answer")
	}
	return signers
}

// allowSigning bounds the wait for the agent's signature, which may need a touch or a click.
func (k *keys) allowSigning(wait time.Duration) {
	if k.agent != nil {
		k.agent.SetDeadline(time.Now().Add(wait))
	}
}

func (k *keys) addIdentity(path string) error {
	signer, public, unusable := readIdentity(path)
	var held []ssh.Signer
	k.others = slices.DeleteFunc(k.others, func(s ssh.Signer) bool {
		matches := public != nil && sameKey(s.PublicKey(), public)
		if matches {
			held = append(held, s)
		}
		return matches
	})
	list, signers := &k.matching, held
	if held == nil && signer == nil {
		return unusable
	} else if held == nil {
		list, signers = &k.files, []ssh.Signer{signer}
	}
	if cert, ok := readPublic(path + "-cert.pub").(*ssh.Certificate); ok && !holds(signers, cert) {
		if certified, err := ssh.NewCertSigner(cert, signers[0]); err == nil {
			signers = append(signers, certified)
		}
	}
	for _, s := range signers {
		if !holds(k.matching, s.PublicKey()) && !holds(k.files, s.PublicKey()) {
			*list = append(*list, s)
		}
	}
	return nil
}

func holds(signers []ssh.Signer, key ssh.PublicKey) bool {
	return slices.ContainsFunc(signers, func(s ssh.Signer) bool { return bytes.Equal(s.PublicKey().Marshal(), key.Marshal()) })
}

// inOrder puts the agent's keys first. With filesFirst, those that match no identity file go last.
func (k *keys) inOrder(filesFirst bool) []ssh.Signer {
	if filesFirst {
		return slices.Concat(k.matching, k.files, k.others)
	}
	return slices.Concat(k.matching, k.others, k.files)
}

// String says what there was to offer, and what was passed over.
func (k *keys) String() string {
	offered := slices.Clone(k.used)
	if len(k.others) > 0 {
		offered = append(offered, fmt.Sprintf("%d key(s) from the agent", len(k.others)))
	}
	return strings.Join(append([]string{cmp.Or(strings.Join(offered, ", "), "no usable key")}, k.remarks...), "; ")
}

func (k *keys) close() {
	if k.agent != nil {
		k.agent.Close()
	}
}
