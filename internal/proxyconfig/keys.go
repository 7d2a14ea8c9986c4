package proxyconfig

// releases are the proxy's versions, oldest first.
var releases = []string{
	"19.12", "20.01", "20.04", "20.07", "20.09", "20.12", "21.02", "21.04", "21.06", "21.09", "21.12",
	"22.07", "23.04", "23.10", "24.03", "24.06", "24.09", "24.12", "25.03", "25.06", "25.09", "25.12", "26.03", "26.06",
}

// documentKeys is the table of every key of the proxy's document. The files keys_*.go hold its larger parts.
var documentKeys = section("",
	str("version"),
	secretsKeys,
	serverKeys,
	identityKeys,
	resourceServerKeys,
	authorizationKeys,
	policiesKeys,
	servicesKeys,
	loggingKeys,
	advancedKeys,
)

// Keys that several sections share.
var (
	nameKey              = str("name").required()
	signerCertificates   = strList("certificate").holds(signer).check((*checker).trustedCertificate)
	personalCertificates = strList("certificate").holds(keyMaterial).check((*checker).pemOrReference)
	passwordKey          = str("password").holds(password)
	hostKey              = str("host").holds(address).check((*checker).hostName)
)

// contentKeys is a section that gives a zip file or a folder.
func contentKeys(name string) Field {
	return section(name, str("content").required(), oneOf("type", "zip", "path").expected()).checkAll((*checker).zipContent)
}

// requestHeaderKeys are headers that the proxy adds to a request, each from one source.
var requestHeaderKeys = sectionList("request_headers",
	str("header").required().check((*checker).headerName),
	boolean("append"),
	oneOf("request_property", "server-name", "client-ip-v4", "client-ip-v6", "client-port", "host-name", "junction-name", "correlation-id"),
	str("credential_attribute"),
	str("http_header").check((*checker).headerName),
	str("text").holds(literalText),
).from("26.03").checkAll(exactlyOne("request_property", "credential_attribute", "http_header", "text"))

const maxPort = 65535

func (f Field) named(name string) Field { f.Name = name; return f }

var secretsKeys = section("secrets",
	str("obf_key").holds(password),
	str("enc_key").holds(keyMaterial),
).from("20.07")

var authorizationKeys = section("authorization",
	boolean("include_query_string").from("25.09"),
	sectionList("rules", nameKey, str("rule").required().check((*checker).authorizationRule)).withUniqueNames(),
)

var advancedKeys = section("advanced",
	sectionList("configuration",
		str("stanza").required(),
		str("entry").required(),
		oneOf("operation", "delete", "add", "set").required(),
		strList("value").holds(tuning),
	).checkAll(needsWhen("operation", map[string][]string{"add": {"value"}, "set": {"value"}})),
)

var loggingKeys = section("logging",
	oneOf("language", "cs", "de", "en", "es", "fr", "hu", "it", "ja", "ko", "pl", "pt", "ru", "zh_CN", "zh_TW").from("25.03"),
	boolean("json_logging"),
	listOf("components", "audit.authn", "audit.azn"),
	section("request_log",
		section("file", str("file_name"), atLeast("max_file_size", 1), atLeast("max_rollover_files", 1), boolean("compress")),
		str("format"),
	),
	sectionList("tracing",
		str("component").required(),
		str("file_name").expected(),
		between("level", 0, 9),
		atLeast("max_file_size", 1).from("22.07"),
		atLeast("max_rollover_files", 1).from("22.07"),
		boolean("compress").from("22.07"),
	).checkAll((*checker).tracing),
	section("transaction", str("file_name").expected(), atLeast("max_file_size", 1), atLeast("max_files", 1), boolean("compress")),
	section("statistics",
		hostKey.named("server").required(),
		between("port", 0, maxPort),
		atLeast("frequency", 1),
		listOf("components", "iag.authn", "iag.http2", "iag.https", "iag.redis", "iag.resource_server", "iag.sescache", "iag.threads",
			"iag.websocket").expected(),
	).from("20.01").or(
		sectionList("statistics", str("component"), str("file_name"), atLeast("interval", 0), atLeast("count", 0)).through("19.12"),
	),
)
