package stix_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/intake/format/stix"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i%250)
	}
	return text.String()
}

// BenchmarkParse shows a cost that grows faster than the input as a lower rate at the larger size.
func BenchmarkParse(b *testing.B) {
	for name, build := range map[string]func(int) string{
		"stix2": func(count int) string {
			return bundle(repeat(count, `{"type": "indicator", "spec_version": "2.1", "id": "indicator--%036d",
				"created": "2025-01-01T00:00:00.000Z", "modified": "2025-01-01T00:00:00.000Z", "indicator_types": ["malicious-activity"],
				"pattern": "[ipv4-addr:value = '192.0.2.%d']", "pattern_type": "stix", "valid_from": "2025-01-01T00:00:00Z"},`) + "{}")
		},
		"stix1": func(count int) string {
			return stixPackage(repeat(count, `<c:Observable id="o-%d"><c:Object><c:Properties xsi:type="a:AddressObjectType"
				category="ipv4-addr"><a:Address_Value condition="Equals">192.0.2.%d</a:Address_Value>
				</c:Properties></c:Object></c:Observable>`))
		},
		"attributes and children": func(count int) string {
			return stixPackage(tag("Indicator", repeat(count, `a%d="%d" `), repeat(count, `<Observable/><Value a="%d">%d</Value>`)))
		},
	} {
		for _, count := range []int{16_000, 160_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				data := []byte(build(count))
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := stix.Parse(data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
