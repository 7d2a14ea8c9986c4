package blocklist

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"terraform-provider-threatintel/internal/client/wire"
)

// A cache file is a header, the table's entries, and the SHA-256 of both. Numbers are big-endian.
// Every version starts with the same Magic and Version.
type header struct {
	Magic   [len(magic)]byte
	Version uint32
	Key     cacheKey
	PullID  int64
}

const (
	magic         = "threatintel chain\n"
	formatVersion = 1

	// An entry is its address (IPv4 in mapped form), prefix length, score and time.
	bitsAt    = 16
	scoreAt   = bitsAt + 1
	createdAt = scoreAt + 8
	entrySize = createdAt + 8
)

var errUntrusted = errors.New("cannot be trusted")

func writeChain(to io.Writer, c chain, key cacheKey) error {
	digest := sha256.New()
	buffer := bufio.NewWriterSize(io.MultiWriter(to, digest), 1<<18) // It keeps the first error for Flush.
	head := header{Magic: [len(magic)]byte([]byte(magic)), Version: formatVersion, Key: key, PullID: c.pullID.Value}
	_ = binary.Write(buffer, binary.BigEndian, head)
	for f, all := range c.scores {
		for _, e := range all {
			addr := e.first.bytes()
			raw := append(buffer.AvailableBuffer(), addr[:]...)
			raw = append(raw, byte(family(f).prefix(e.block).Bits())) //nolint:gosec // At most 128.
			raw = binary.BigEndian.AppendUint64(raw, math.Float64bits(e.score))
			_, _ = buffer.Write(binary.BigEndian.AppendUint64(raw, uint64(e.created))) //nolint:gosec // The bits are kept.
		}
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	_, err := to.Write(digest.Sum(nil))
	return err
}

func decodeChain(content []byte, key cacheKey) (chain, error) {
	var head header
	start, err := binary.Decode(content, binary.BigEndian, &head)
	end := len(content) - sha256.Size
	switch {
	case err != nil || string(head.Magic[:]) != magic:
		return chain{}, fmt.Errorf("%w: it is damaged", errUntrusted)
	case head.Version != formatVersion:
		return chain{}, fmt.Errorf("%w: its format is version %d, and this provider reads version %d",
			errUntrusted, head.Version, formatVersion)
	case end < start || (end-start)%entrySize != 0 || !hasDigest(content[:end], content[end:]):
		return chain{}, fmt.Errorf("%w: it is damaged", errUntrusted)
	case head.Key != key:
		return chain{}, fmt.Errorf("%w: it belongs to another service, account or category", errUntrusted)
	}
	scores := table{ipv4: make(entries, 0, (end-start)/entrySize)}
	for raw := range slices.Chunk(content[start:end], entrySize) {
		f, e := decodeEntry(raw)
		scores[f] = append(scores[f], e)
	}
	return chain{scores: scores, pullID: wire.Optional[int64]{Value: head.PullID, Valid: true}}, nil
}

func hasDigest(content, digest []byte) bool {
	sum := sha256.Sum256(content)
	return bytes.Equal(sum[:], digest)
}

func decodeEntry(raw []byte) (family, entry) {
	f, b := storedBlock((*[16]byte)(raw), raw[bitsAt])
	return f, entry{b, rating{
		score:   math.Float64frombits(binary.BigEndian.Uint64(raw[scoreAt:])),
		created: int64(binary.BigEndian.Uint64(raw[createdAt:])), //nolint:gosec // The bits are kept.
	}}
}
