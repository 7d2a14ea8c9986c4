package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var versionPattern = regexp.MustCompile(`^\d\d\.(?:0[1-9]|1[0-2])$`)

const versionCure = `Write it in quotes with a two-digit month, such as "23.10". Without quotes HCL makes it a number, ` +
	"and 23.10 becomes 23.1."

func newestRelease() string { return releases[len(releases)-1] }

func (c *checker) configVersion(path Path, text string) {
	if !versionPattern.MatchString(text) {
		c.refuse(path, "is not of the form YY.MM", versionCure)
	}
}

// useVersion makes later checks follow this version. One that is newer than any in the table is allowed.
func (c *checker) useVersion(version setting) {
	c.version = version.Text
	if c.version < newestRelease() && !slices.Contains(releases, c.version) {
		c.warn(oddVersion, version.path, "was never released", "The proxy's versions are "+strings.Join(releases, ", ")+".")
	}
}

func (c *checker) isOlderThan(version string) bool { return c.version != "" && c.version < version }

// inVersion checks that the version in force has the key, or for a key with two shapes, has it in this one.
func (c *checker) inVersion(f Field, path Path, hasTwoShapes bool) {
	form := ""
	if hasTwoShapes && (f.since != "" || f.until != "") {
		form = map[Type]string{ObjectListType: " as a list", ObjectType: " as a mapping", TextType: " as one value"}[f.Type]
	}
	if c.isOlderThan(f.since) {
		c.refuse(path, "needs version "+f.since+form, c.upgradeCure(f.since))
	}
	if f.until != "" && c.version > f.until {
		advice := fmt.Sprintf("The document is for version %s of the proxy. Remove or rewrite this.", c.version)
		if places := placesOf(f.Name, path.keyNames()); len(places) > 0 && !hasTwoShapes {
			advice += " The nearest key of that name is " + strings.Join(places, " or ") + "."
		}
		c.refuse(path, "exists"+form+" only up to version "+f.until, advice)
	}
}

func (c *checker) upgradeCure(version string) string {
	return fmt.Sprintf("The document is for version %s of the proxy. Remove this, or upgrade the proxy and set the version to %q or newer.",
		c.version, version)
}
