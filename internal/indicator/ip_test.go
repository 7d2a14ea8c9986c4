package indicator

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestParseIPTakesEveryNotation(t *testing.T) {
	for want, spellings := range map[string][]string{
		"192.0.2.1": {
			"192.0.2.1", " 192.0.2.1\u00a0", "192.0.\u200b2.1", "192.0.2.1/32", "192[.]0[.]2[.]1", "192(dot)0{.}2 [.] 1",
			"3221225985", "030000001001", "0xC0000201", "0Xc0000201", "0300.0000.0002.0001", "0xc0.0x00.0x02.0x01",
			"0xc0.0.02.1", "192.000.002.001", "::ffff:192.0.2.1", "::FFFF:c000:201", "::ffff:192.0.2.1/128",
			"0:0:0:0:0:ffff:192.0.2.1", "0x00000000000000000000ffffc0000201",
		},
		"192.0.2.89": {"192.000.002.089"},
		"2001:db8::1": {
			"2001:DB8::1", "2001:0db8:0000:0000:0000:0000:0000:0001", "[2001:db8::1]", "2001:db8::1/128",
			"2001[:]db8[:][:]1", "0x20010db8000000000000000000000001",
		},
	} {
		for _, text := range spellings {
			if got, err := ParseIP(text); err != nil || got.String() != want {
				t.Errorf("ParseIP(%q) = %v, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestParseIPRefuses(t *testing.T) {
	for want, texts := range map[string][]string{
		notAnIP: {
			"", "192.0.2.300", "192.0.2", "192.0.2.1.5", "192.0.2.", "4294967296", "-1", "+1", "1_000", "0x", "0x1c0000201",
			"example.com", "192.0.2.1/", "192.0.2.1/x", "2001:db8:::1", "d41d8cd98f00b204e9800998ecf8427e", "3.22E+09",
		},
		"starts with 0x": {"20010db8000000000000000000000001"},
		"CIDR block":     {"192.0.2.0/24", "2001:db8::/32", "192.0.2.1/128", "192.0.2.0/255.255.255.0"},
		"port":           {"192.0.2.1:443", "[2001:db8::1]:443"},
		"zone":           {"fe80::1%eth0"},
		"192.0.2.10 in decimal and 192.0.2.8 in octal": {"192.0.2.010"},
		"59.185.94.42 in decimal and 8.8.8.8 in octal": {"01002004010"},
	} {
		for _, text := range texts {
			if got, err := ParseIP(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("ParseIP(%q) = %v, %v; want an error with %q", text, got, err, want)
			}
		}
	}
}

func TestIsPrivate(t *testing.T) {
	for want, texts := range map[bool]string{
		true:  "10.1.2.3 172.16.0.1 192.168.0.1 127.0.0.1 169.254.1.1 0.0.0.0 100.64.0.1 ::1 :: fe80::1 fd00::1 ::ffff:100.64.0.1",
		false: "192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 172.32.0.1 100.128.0.1",
	} {
		for text := range strings.FieldsSeq(texts) {
			if IsPrivate(netip.MustParseAddr(text)) != want {
				t.Errorf("IsPrivate(%s) is not %v", text, want)
			}
		}
	}
}

func FuzzIPv4Notations(f *testing.F) {
	f.Add(uint32(0xc0000201))
	f.Add(uint32(0x08080808))
	f.Fuzz(func(t *testing.T, number uint32) {
		b := binary.BigEndian.AppendUint32(nil, number)
		want := netip.AddrFrom4([4]byte(b))
		for _, text := range []string{
			fmt.Sprint(number), fmt.Sprintf("%#x", number), fmt.Sprintf("0x%024x%08x", 0xffff, number), fmt.Sprintf("%#o", number),
			fmt.Sprintf("%#x.%#x.%#x.%#x", b[0], b[1], b[2], b[3]),
			fmt.Sprintf("%#o.%#o.%#o.%#o", b[0], b[1], b[2], b[3]),
			fmt.Sprintf("%03d.%03d.%03d.%03d", b[0], b[1], b[2], b[3]),
		} {
			got, err := ParseIP(text)
			if got != want && (err == nil || !strings.Contains(err.Error(), want.String()+" in ")) {
				t.Errorf("ParseIP(%q) = %v, %v; want %v, or a refusal that offers it", text, got, err, want)
			}
		}
	})
}
