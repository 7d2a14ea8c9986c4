package proxyconfig

import (
	"regexp"
	"slices"
)

// options are the arguments with which both resources steer the checks.
var options = []Field{
	boolean("strict").option(),
	strList("accept").check((*checker).warningID).option(),
	strList("allow_unknown_keys").check((*checker).keyPath).option(),
}

// Options declares the arguments that proxy_config shares with proxy_identity.
func Options() []Field { return slices.Clone(options) }

func (f Field) option() Field {
	f.notRendered = true
	return f.described("")
}

var (
	listIndexes    = regexp.MustCompile(`\[(?:\d*|\*)\]`)
	keyPathPattern = regexp.MustCompile(`^[^.\s\[\]]+(?:\.[^.\s\[\]]+)*$`)
)

func (c *checker) keyPath(path Path, text string) {
	if !keyPathPattern.MatchString(listIndexes.ReplaceAllString(text, "")) {
		c.refuse(path, "is not the path of a key", `Join the keys with dots, as in "server.new_thing" or "resource_servers[].new_thing".`)
	}
}

// useOptions comes before any check.
func (r *reporter) useOptions(config Value) {
	r.strict, r.accepted = config.Get("strict").Bool, config.Get("accept")
	unchecked := config.Get("allow_unknown_keys")
	r.uncheckedPending = unchecked.hasUnknown()
	for _, item := range unchecked.Items {
		r.unchecked = append(r.unchecked, listIndexes.ReplaceAllString(item.Text, ""))
	}
}
