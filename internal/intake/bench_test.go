package intake

import (
	"bytes"
	"fmt"
	"net/netip"
	"testing"
)

// format is a file of any length: a head, rows that each take a distinct value, and a tail.
type format struct{ name, head, row, tail string }

func (f format) generate(value func(int) string, enough func(rows, size int) bool) (data []byte, rows int) {
	file := bytes.NewBufferString(f.head)
	for ; !enough(rows, file.Len()); rows++ {
		fmt.Fprintf(file, f.row, value(rows), rows)
	}
	file.WriteString(f.tail)
	return file.Bytes(), rows
}

func nthAddress(n int) string {
	return netip.AddrFrom4([4]byte{11, byte(n >> 16 & 0xff), byte(n >> 8 & 0xff), byte(n & 0xff)}).String()
}

func nthMixedValue(n int) string {
	if n%4 == 0 {
		return nthAddress(n)
	}
	return fmt.Sprintf([]string{"hxxps://host%d.example[.]com/Path", "host%d.example.org", "%064x"}[n%4-1], n)
}

func benchmarkParse(b *testing.B, data []byte, keys int) {
	b.Helper()
	b.SetBytes(int64(len(data)))
	policy := Policy{KnownGood: knownGood(b)}
	b.ReportAllocs()
	for b.Loop() {
		if file, err := policy.read(Source{Data: data}); err != nil || len(file.Keys) != keys {
			b.Fatalf("did not get %d keys: %v", keys, err)
		}
	}
}

func BenchmarkRows(b *testing.B) {
	for _, f := range []format{
		{name: "list", row: "%s # row %d\n"},
		{name: "json", head: "[", row: `{"value": "%s", "row": %d},` + "\n", tail: "{}]"},
		{name: "markdown", head: "|ioc|note|\n|-|-|\n", row: "| %s | row %d |\n"},
		{name: "hosts", row: "0.0.0.0 a%[2]d.example.com\n"},
		{name: "remarks", row: "- C2: %s (stage %d)\n"},
		{name: "csv", head: "value,note\n", row: "%s,\"row, %d\"\n"},
	} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", f.name, count), func(b *testing.B) {
				data, rows := f.generate(nthMixedValue, func(rows, _ int) bool { return rows == count })
				benchmarkParse(b, data, rows)
			})
		}
	}
}

func BenchmarkMillionAddresses(b *testing.B) {
	const step = 7919 // A prime, so that they are distinct and out of order.
	address := func(n int) string { return nthAddress(n * step) }
	data, rows := format{row: "%[1]s\n"}.generate(address, func(n, _ int) bool { return n == 1e6 })
	benchmarkParse(b, data, rows)
}

func BenchmarkSTIX(b *testing.B) {
	for _, f := range []format{
		{
			"xml", `<stix:STIX_Package xmlns:stix="http://stix.mitre.org/stix-1" version="1.2"><stix:Observables>`,
			`<cybox:Observable id="example:o-%[2]d"><cybox:Object>` +
				`<cybox:Properties xsi:type="AddressObj:AddressObjectType" category="ipv4-addr">` +
				`<AddressObj:Address_Value condition="Equals">%[1]s</AddressObj:Address_Value>` +
				`</cybox:Properties></cybox:Object></cybox:Observable>` + "\n",
			`</stix:Observables></stix:STIX_Package>`,
		},
		{
			"json", `{"type": "bundle", "objects": [`,
			`{"type": "indicator", "spec_version": "2.1", "id": "indicator--%036[2]d", "created": "2024-01-01T00:00:00.000Z", ` +
				`"pattern_type": "stix", "pattern": "[ipv4-addr:value = '%[1]s']"},` + "\n",
			`{"type": "identity"}]}`,
		},
	} {
		for _, megabytes := range []int{5, 50} {
			b.Run(fmt.Sprintf("%s/%dMB", f.name, megabytes), func(b *testing.B) {
				data, rows := f.generate(nthAddress, func(_, size int) bool { return size >= megabytes*1e6 })
				benchmarkParse(b, data, rows)
			})
		}
	}
}
