package proxyconfig

import (
	"slices"
	"time"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// CheckConfig checks every known part of the arguments of proxy_config. The time affects only warnings.
func CheckConfig(config Value, now time.Time) Problems {
	c := &checker{now: now}
	c.config(config)
	return c.found()
}

// EvaluateConfig is CheckConfig, but also renders the document and sums up the policies if it can.
func EvaluateConfig(config Value, now time.Time) Outcome {
	c := &checker{now: now}
	g, gateways := c.config(config)
	var outcome Outcome
	if !c.isRefused() {
		outcome.Summary = summarize(gateways)
	}
	if !c.isRefused() && !withoutKeys(config, ExpectBlock).hasUnknown() {
		var err error
		if outcome.Document, err = renderGateway(g, c.version); err != nil {
			c.refuse(at(documentsArgument), "cannot be rendered", err.Error())
		}
	}
	outcome.Problems = c.found()
	return outcome
}

func (c *checker) config(config Value) (gateway, []*access.Gateway) {
	root := setting{Value: config}
	c.useOptions(config)
	c.object(section("", options...), root)
	documents := c.readDocuments(config)
	if len(documents) == 0 {
		c.refuse(at(documentsArgument), "or config is required",
			"There is nothing to render. If documents comes from fileset(), check its pattern.")
	}
	c.agreeOnVersion(root.get("config_version"), documents)
	c.unversionedFiles(documents)
	for _, document := range documents {
		if document.isSet() {
			c.object(documentKeys, setting{withoutKeys(document.Value, "version"), document.path})
		}
	}
	g := c.merge(documents)
	c.gateway(g)
	if identity := g.section("identity"); identity.Kind == Object && g.identifiesNobody() {
		c.warn(missingKey, identity.path, "has no way to identify anyone", "Give it oidc, oauth or eai.")
	}
	for _, document := range documents {
		c.secrets(g, documentKeys, document, false)
	}
	set, gateways := c.review(g)
	for _, e := range c.readExpectations(root.get(ExpectBlock)) {
		if set != nil {
			c.expectation(e, set, gateways)
		}
	}
	return g, gateways
}

// unversionedFiles warns of a file that the proxy would have ignored in its folder, and that takes effect once it is merged here.
func (c *checker) unversionedFiles(documents []setting) {
	isNoFile := func(d setting) bool { return len(d.Fields) == 0 || d.path[0].Name == configArgument }
	files := slices.DeleteFunc(slices.Clone(documents), isNoFile)
	if !slices.ContainsFunc(files, func(file setting) bool { return file.Get("version").isSet() }) {
		return
	}
	for _, file := range files {
		if file.Get("version").Kind == Null {
			c.warn(noVersion, file.path, "has no version, though other files have one",
				"The proxy ignores such a file in its folder, but here it is merged and takes effect. Give it the version, or omit it.")
		}
	}
}

// agreeOnVersion requires one version from config_version and the documents, and makes later checks follow it.
func (c *checker) agreeOnVersion(configured setting, documents []setting) {
	versions := []setting{configured}
	for _, document := range documents {
		versions = append(versions, document.get("version"))
	}
	var first setting
	for _, version := range versions {
		switch {
		case !version.isSet():
		case !versionPattern.MatchString(version.Text):
			c.add(Problem{Path: version.path, Fault: "is not of the form YY.MM", Advice: versionCure})
		case c.version == "":
			first = version
			c.useVersion(version)
		case version.Text != c.version:
			c.add(Problem{Path: version.path, Fault: "is " + version.Text + ", but " + c.describe(first.path) + " is " + c.version,
				Advice: "The proxy does not start with documents of different versions. Make them agree, or give the version once."})
		}
	}
	c.versionPending = c.version == "" && slices.ContainsFunc(versions, func(s setting) bool { return s.Kind == Unknown })
	if !slices.ContainsFunc(versions, func(s setting) bool { return s.Kind != Null }) {
		c.refuse(configured.path, "is required, as no document gives a version",
			`The proxy ignores a document with no version. Set it to the proxy's version, such as "`+newestRelease()+`".`)
	}
}
