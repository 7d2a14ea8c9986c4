package proxyconfig

// versionWithoutBacktracking is the first whose schema says how a * in a policy's path matches.
const versionWithoutBacktracking = "25.12"

var authorizationPolicyKeys = sectionList("authorization",
	nameKey,
	policyHostKey,
	policyPathsKey.required(),
	boolean("include_subpaths").from("25.12"),
	policyMethodsKey,
	str("rule").check((*checker).policyRule),
	actionKey,
	section("obligation",
		section("oidc", str("acr_values"), str("prompt"), atLeast("max_age", 0).from("21.12")),
		str("redirect_url").holds(address).from("21.02"),
	).from("20.07").checkAll(exactlyOne("oidc", "redirect_url")),
).checkAll((*checker).authorizationPolicy)

var policiesKeys = section("policies",
	authorizationPolicyKeys,
	sectionList("rate_limiting",
		nameKey, policyPathsKey.expected(), policyMethodsKey, str("rule").required().holds(rateLimit).check((*checker).rateLimitRule),
	),
	sectionList("cors",
		nameKey,
		policyHostKey,
		policyPathsKey,
		policyMethodKey.expected(),
		section("policy",
			strList("allow_origins").required().holds(address),
			boolean("handle_pre_flight"),
			strList("allow_headers"),
			strList("allow_methods"),
			boolean("allow_credentials"),
			strList("expose_headers"),
			atLeast("max_age", -1),
		).required().checkAll((*checker).cors),
	),
	section("http_transformations",
		transformationKeys.named("request"),
		transformationKeys.named("preazn").from("24.03"),
		transformationKeys.named("postazn").from("22.07"),
		sectionList("postauthn", nameKey, policyHostKey, strList("authentication_mechanisms"), scriptKey).from("24.03"),
		transformationKeys.named("response").with(strList("attributes").from("20.01").through("23.10")),
		sectionList("secrets", nameKey, str("value").required().holds(password)).withUniqueNames().from("24.03"),
		sectionList("utilities", nameKey, scriptKey).from("26.03"),
	),
	requestHeaderKeys,
	sectionList("content_injection",
		nameKey,
		policyPathsKey.expected(),
		str("location").expected(),
		boolean("full_line_match").from("20.01"),
		boolean("replace_match").from("20.01"),
		str("content").expected().holds(script),
	),
	section("waf",
		contentKeys("configuration").expected(),
		contentKeys("rules").expected(),
		sectionList("request_match",
			policyMethodKey.required(),
			str("path").required().check((*checker).pathPattern),
			str("version"),
			section("phases",
				boolean("request_headers"), boolean("request_body"), boolean("response_headers"), boolean("response_body"),
				boolean("logging"),
			),
		),
	).from("24.09"),
)

var (
	actionKey          = oneOf("action", "permit", "deny", "obligate", "reauth").required()
	policyHostKey      = str("host").holds(address).check((*checker).hostHeader)
	policyPathsKey     = strList("paths").check((*checker).pathPattern)
	policyMethodKey    = str("method").check((*checker).method)
	policyMethodsKey   = strList("methods").check((*checker).method)
	scriptKey          = str("rule").required().holds(script)
	transformationKeys = sectionList("", nameKey, policyHostKey, policyPathsKey, policyMethodKey, scriptKey)
)
