package resources

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
)

var sourcesPath = path.Root("sources")

// read reads the configuration's lists and files, as far as they are known.
func (r *collectionReports) read(m *reportsModel, diags *diag.Diagnostics) *reading.Result {
	return m.Read(r.knownGood, diags, m.lists()...)
}

func (m *reportsModel) lists() []reading.List {
	return []reading.List{
		{Name: "ips", Type: indicator.IP, Values: m.IPs},
		{Name: "urls", Type: indicator.URL, Values: m.URLs},
		{Name: "malware_hashes", Type: indicator.Malware, Values: m.MalwareHashes},
		{Name: "vulnerabilities", Type: indicator.Vulnerability, Values: m.Vulnerabilities},
	}
}

// revealTest tells whether a message of the service could give away a marked value, or does repeat one of a list.
func revealTest(read *reading.Result) func(message string) bool {
	var listed []indicator.Key
	for _, in := range filter(read.Inputs, (*reading.Input).IsList) {
		listed = append(listed, in.Keys...)
	}
	isMarked := read.Policy.Hides(read.TLP)
	return func(message string) bool {
		message = strings.ToLower(strings.ReplaceAll(message, `\`, ""))
		return isMarked || slices.ContainsFunc(listed, func(key indicator.Key) bool {
			// The service may drop a scheme or a hash's prefix, and cut the rest short.
			value := key.Value
			if _, rest, hasPrefix := strings.Cut(value, ":"); hasPrefix && (key.Type == indicator.Malware || strings.HasPrefix(rest, "//")) {
				value = strings.TrimLeft(rest, "/")
			}
			return strings.Contains(message, strings.ToLower(value[:min(len(value), 8)]))
		})
	}
}

// fileDigests is sources_sha256. It covers the held-back keys that have an expiry too, so that the clock never changes it.
func (m *reportsModel) fileDigests(read *reading.Result) types.List {
	if m.Sources.IsUnknown() || m.TextSources.IsUnknown() {
		return types.ListUnknown(types.StringType)
	}
	var digests []attr.Value
	for _, argument := range []struct {
		at    path.Path
		names types.List
	}{{sourcesPath, m.Sources}, {path.Root("text_sources"), m.TextSources}} {
		byName := map[string]types.String{}
		for _, in := range read.Inputs {
			if in.At.ParentPath().Equal(argument.at) {
				byName[in.Name] = digestFile(in)
			}
		}
		for _, element := range argument.names.Elements() {
			name, _ := element.(types.String)
			digest, wasRead := byName[name.ValueString()]
			if !wasRead || read.Provisional {
				digest = types.StringUnknown()
			}
			digests = append(digests, digest)
		}
	}
	return stringList(digests)
}

func digestFile(in *reading.Input) types.String {
	own := in.Alone
	return digestKeys(withKeys(own.Keys, keysOf(own.Held, func(held intake.Held) bool { return !held.ValidUntil.IsZero() })))
}

// digestOfAll is keys_sha256. That of a lone file is in sources_sha256 already, and may have taken a million keys.
func (m *reportsModel) digestOfAll(read *reading.Result) types.String {
	if ofFiles := m.SourcesSHA256.Elements(); len(ofFiles) == 1 && len(read.Inputs) == 1 && len(read.Held) == 0 {
		if digest, _ := ofFiles[0].(types.String); !digest.IsUnknown() {
			return digest
		}
	}
	return digestKeys(read.Keys)
}

// digestKeys is the SHA-256 of one line for each sorted key: its type, a space and its value.
func digestKeys(keys []indicator.Key) types.String {
	digest := sha256.New()
	lines := bufio.NewWriter(digest)
	for _, key := range keys {
		line := append(append(lines.AvailableBuffer(), key.Type...), ' ')
		_, _ = lines.Write(append(append(line, key.Value...), '\n')) // Writing to a hash cannot fail.
	}
	_ = lines.Flush()
	return types.StringValue(hex.EncodeToString(digest.Sum(nil)))
}
