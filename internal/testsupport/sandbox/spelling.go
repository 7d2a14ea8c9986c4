package sandbox

import (
	"crypto/md5" //nolint:gosec // The service names files by their MD5.
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

func withMillis(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func withoutMillis(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func md5Hex(content []byte) string {
	sum := md5.Sum(content) //nolint:gosec // The service names files by their MD5.
	return hex.EncodeToString(sum[:])
}

func sha256Hex(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// madeID gives 32 hex digits that depend on the parts alone.
func madeID(parts ...string) string { return md5Hex([]byte(strings.Join(parts, "\x00"))) }

func madeUUID(parts ...string) string {
	id := madeID(parts...)
	return id[:8] + "-" + id[8:12] + "-4" + id[13:16] + "-8" + id[17:20] + "-" + id[20:]
}

func hexHash(digest string) string { return "0x" + strings.ToUpper(digest) }

func hexAddress(addr netip.Addr) string {
	bytes := addr.As16()
	return "0x" + hex.EncodeToString(bytes[:])
}

// expanded writes an IPv6 address in full and leaves other text as it is.
func expanded(text string) string {
	if strings.Contains(text, ":") {
		if addr, err := netip.ParseAddr(text); err == nil {
			return addr.StringExpanded()
		}
	}
	return text
}

func withoutScheme(url string) string {
	if scheme, rest, found := strings.Cut(url, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		return rest
	}
	return url
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// parseAddress reads every notation that the service takes.
func parseAddress(text string) (netip.Addr, bool) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr.Unmap(), addr.Zone() == ""
	}
	if bytes, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(text), "0x")); err == nil && len(bytes) == 16 {
		return netip.AddrFrom16([16]byte(bytes)).Unmap(), true
	}
	return parseNumericIPv4(text)
}

// parseNumericIPv4 reads one to four decimal, octal or hexadecimal parts, of which the last fills the remaining bytes.
func parseNumericIPv4(text string) (netip.Addr, bool) {
	parts := strings.Split(text, ".")
	if len(parts) > 4 || strings.ContainsAny(text, "_oO") {
		return netip.Addr{}, false
	}
	var bytes [4]byte
	for i, part := range parts {
		width := 1
		if i == len(parts)-1 {
			width = 4 - i
		}
		n, err := strconv.ParseUint(part, 0, 8*width)
		if err != nil {
			return netip.Addr{}, false
		}
		for j := i + width - 1; j >= i; j-- {
			bytes[j], n = byte(n&0xff), n>>8
		}
	}
	return netip.AddrFrom4(bytes), true
}
