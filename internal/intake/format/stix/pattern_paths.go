package stix

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/field"
)

// readerOfPath returns the reader for values compared with path, or nil if those are never keys.
func readerOfPath(path []string) field.Reader {
	last, owner := path[len(path)-1], path[len(path)-2]
	switch {
	case owner == "hashes" && len(path) > 2:
		holder := path[len(path)-3]
		return field.Hash(last, isFile(holder) || strings.HasSuffix(holder, "_ref") || strings.HasSuffix(holder, "_refs"))
	case owner == "vulnerability" && last == "name":
		return field.CVE
	case endOfTraffic(path) != "":
		return field.Host
	case last != "value":
		return nil
	case len(path) == 2:
		return readerOfKind(owner)
	case owner == "resolves_to_refs":
		return field.Host
	}
	return nil
}

// endOfTraffic returns "src" or "dst" for the path of an address at that end. dst_ip is not in the standard, but is published.
func endOfTraffic(path []string) string {
	end, what, _ := strings.Cut(path[len(path)-1], "_")
	if end == "value" {
		end, what, _ = strings.Cut(path[len(path)-2], "_")
	}
	if (end == "src" || end == "dst") && (what == "ip" || what == "ref" && path[len(path)-1] == "value") {
		return end
	}
	return ""
}

func subjectOfPath(path []string) field.Subjects {
	switch kind, property := path[0], path[1]; {
	case isFile(kind), property == "image_ref", property == "binary_ref":
		return field.AboutFile
	case readerOfKind(kind) != nil:
		return field.AboutEndpoint
	case kind != "network-traffic", slices.Contains(path, "http-request-ext"), strings.HasSuffix(property, "payload_ref"):
		return field.AboutOther
	case endOfTraffic(path) != "":
		return field.AboutEndpoint
	}
	return field.AboutPort
}
