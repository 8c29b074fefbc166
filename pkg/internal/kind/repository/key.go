package repository

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	armourBegin = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	armourEnd   = "-----END PGP PUBLIC KEY BLOCK-----"
	maxKey      = 4 << 20
)

// keyFile reports every way in which it differs as the dimension key. A diff of its lines would tell nobody anything.
type keyFile struct{ file.Managed }

func (k keyFile) Compare(h *host.State) (kind.Comparison, error) {
	c, err := k.Managed.Compare(h)
	for i, d := range c.Differences {
		switch d.Dimension {
		case kind.ContentDimension:
			d.Observed, d.Desired = "another", "the declared one"
		case kind.StateDimension, "type":
		default:
			d.Observed, d.Desired = d.Dimension+" "+d.Observed, d.Dimension+" "+d.Desired
		}
		d.Dimension = "key"
		c.Differences[i] = d
	}
	c.Contents, c.Missing = nil, ""
	return c, err
}

// readKey returns the same clean armour for a key that is binary, or armoured in any editor's way.
// Rpm reads only armour, and apt goes by a file's ending.
func readKey(content change.Content) ([]byte, error) {
	if content.Size > maxKey {
		return nil, errors.New("it is larger than 4 MiB (export only the repository's key)")
	}
	in, err := content.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	if packetTag(data) == publicKeyTag {
		return armour(data), nil
	}
	written, err := io.ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil || packetTag(data) == secretKeyTag || bytes.Contains(written, []byte("PRIVATE KEY")) {
		return nil, cmp.Or(err, errors.New("it is a secret key (export the public one with gpg --export)"))
	}
	var clean []byte
	for _, block := range strings.Split(string(written), armourBegin)[1:] {
		packets, ok := unarmour(block)
		if !ok || packetTag(packets) != publicKeyTag {
			return nil, errors.New("its armour is damaged or cut short (fetch it again)")
		}
		clean = append(clean, armour(packets)...)
	}
	if clean == nil {
		return nil, errors.New("it is not an OpenPGP public key, armoured or binary (export one with gpg --export)")
	}
	return clean, nil
}

// The tags of RFC 9580, section 5.
const secretKeyTag, publicKeyTag = 5, 6

// packetTag returns the tag of the first packet, in either form of its header.
func packetTag(data []byte) byte {
	switch {
	case len(data) == 0 || data[0]&0x80 == 0:
		return 0
	case data[0]&0x40 == 0:
		return data[0] >> 2 & 0x0f
	}
	return data[0] & 0x3f
}

// unarmour decodes what follows the first line of a block.
func unarmour(block string) (packets []byte, ok bool) {
	body, _, ended := strings.Cut(block, armourEnd)
	var encoded strings.Builder
	sum := ""
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); len(line) == 5 && line[0] == '=' {
			sum = line
		} else if !strings.Contains(line, ":") {
			encoded.WriteString(line)
		}
	}
	packets, err := base64.StdEncoding.DecodeString(encoded.String())
	return packets, ended && err == nil && (sum == "" || sum == checksum(packets))
}

func armour(packets []byte) []byte {
	text := []byte(armourBegin + "\n\n")
	for line := range slices.Chunk(packets, 48) {
		text = append(base64.StdEncoding.AppendEncode(text, line), '\n')
	}
	return append(text, checksum(packets)+"\n"+armourEnd+"\n"...)
}

// checksum is the CRC-24 line of RFC 9580, section 6.1, which older rpm insists on.
func checksum(packets []byte) string {
	crc := uint32(0xb704ce)
	for _, b := range packets {
		crc ^= uint32(b) << 16
		for range 8 {
			if crc <<= 1; crc&0x1000000 != 0 {
				crc ^= 0x1864cfb
			}
		}
	}
	return "=" + base64.StdEncoding.EncodeToString([]byte{byte(crc >> 16), byte(crc >> 8), byte(crc)})
}
