package proxyconfig

import "strings"

var serverKeys = section("server",
	listOf("protocols", "http", "https", "http_proxy", "https_proxy").from("20.04").checkAll((*checker).protocols),
	attributeRules("client_ip_rules").from("21.04"),
	section("ssl",
		section("front_end",
			personalCertificates,
			sectionList("sni", str("hostname").required(), personalCertificates.expected()),
		).with(tlsKeys...).checkAll((*checker).tls),
		section("applications", tlsKeys...).checkAll((*checker).tls),
		strList("ciphers").check(documented(ciphers...)),
		signerCertificates.named("trust_certificates").from("22.07"),
	),
	section("failover", str("key").holds(keyMaterial), str("cookie_name"), boolean("domain_cookie")),
	sessionKeys,
	atLeast("max_concurrent_connections_per_ip", 0).from("25.09"),
	atLeast("worker_threads", 1),
	boolean("http2"),
	section("http2_tuning", atLeast("max_connection_duration", 0)).from("26.06"),
	section("caching", atLeast("max_request_bytes", 0), between("max_request_body_read", 512, 1<<31)).from("26.06"),
	section("client_connections",
		atLeast("connect_timeout", 0), atLeast("persistent_timeout", 0), atLeast("intra_request_timeout", 0),
	).from("26.06"),
	section("websocket",
		atLeast("max", 0).through("20.04"),
		atLeast("idle", 0).through("20.04"),
		section("worker_threads", atLeast("max", 0).from("20.07"), atLeast("idle", 0).from("20.07")),
		section("timeouts",
			section("applications", atLeast("read", 1), atLeast("write", 1)),
			section("front_end", atLeast("read", 1), atLeast("write", 1)),
		),
	),
	contentKeys("local_pages"),
	contentKeys("management_pages"),
	contentKeys("error_pages"),
	section("public_assets", str("content"), oneOf("type", "zip", "path"), pathSegmentKey).
		checkAll((*checker).zipContent).from("22.07"),
	listOf("enabled_languages", "C", "cs", "de", "es", "fr", "hu", "it", "ja", "ko", "pl", "pt_BR", "ru", "zh_CN", "zh_TW").from("22.07"),
	section("credential_service_cache",
		boolean("cache_enabled"),
		atLeast("cache_size", 0),
		atLeast("entry_lifetime", 0),
		atLeast("entry_idle_timeout", 0),
		boolean("login_clear_user"),
	).from("20.09"),
	section("local_applications",
		section("cred_viewer",
			pathSegmentKey, boolean("enable_html"), strList("attributes").from("20.09").checkAll((*checker).viewerAttributes),
		),
		section("azn_decision", pathSegmentKey, atLeast("max_cache_size", 1), atLeast("max_cache_lifetime", 1)),
		section("jwks", pathSegmentKey).from("20.01"),
	),
	atLeast("max_ratelimiting_buckets", 0).through("21.09"),
	section("rate_limiting",
		atLeast("cache_size", 1),
		section("redis", str("collection_name"), atLeast("sync_window", 0)),
		boolean("response_headers").from("23.04"),
	).from("21.12"),
	oneOf("content_security_policy", "default", "disabled").from("22.07"),
	sectionList("response_headers",
		str("header").required().check((*checker).headerName),
		str("macro").check(documented("TAM_OP", "ERROR_CODE", "ERROR_TEXT", "ERROR_URL", "USERNAME")),
		str("attribute"),
		str("text").holds(literalText),
	).from("22.07").checkAll(exactlyOne("macro", "attribute", "text")),
)

var sessionKeys = section("session",
	str("cookie_name"),
	atLeast("max_sessions", 1),
	atLeast("timeout", 0),
	atLeast("inactive_timeout", 0),
	boolean("permit_user_switching").from("20.07"),
	section("redis",
		boolean("enabled").from("21.12"),
		str("key_prefix").through("21.09"),
		str("default_collection").through("21.09"),
		redisCollectionKeys().through("21.09"),
		atLeast("client_list_cache_lifetime", 0),
		section("concurrent_sessions",
			boolean("enabled"), boolean("prompt_for_displacement"), atLeast("max_user_sessions", -1), str("user_identity_attribute_name"),
		),
	).from("20.12"),
	section("reauth", atLeast("login_time_window", 0)).from("21.12"),
)

var (
	pathSegmentKey = str("path_segment").check((*checker).pathSegment)

	tlsKeys = []Field{
		boolean("tlsv10"), boolean("tlsv11"), boolean("tlsv12"), boolean("tlsv13"),
		keyAgreementKey.from("25.09"), supportedGroupsKey.from("25.09"),
	}
	keyAgreementKey    = oneOf("key_agreement", "hybrid-pqc-supported", "nonhybrid-pqc-supported", "provider-default", "custom")
	supportedGroupsKey = strList("supported_groups").check(documented(tlsGroups...))
	customGroups       = needsWhen("key_agreement", map[string][]string{"custom": {"supported_groups"}})

	tlsGroups = strings.Fields(`
		ECDHE_SECP256R1 ECDHE_SECP384R1 ECDHE_SECP521R1 ECDHE_X25519 ECDHE_X448
		ECDHE_SecP256r1MLKEM768 ECDHE_SecP384r1MLKEM1024 ECDHE_X25519MLKEM768 MLKEM512 MLKEM768 MLKEM1024`)

	ciphers = strings.Fields(`
		TLS_AES_128_CCM_8_SHA256 TLS_AES_128_CCM_SHA256 TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256
		TLS_DHE_PSK_WITH_AES_128_CCM TLS_DHE_PSK_WITH_AES_128_CCM_8 TLS_DHE_PSK_WITH_AES_256_CCM TLS_DHE_PSK_WITH_AES_256_CCM_8
		TLS_DHE_RSA_WITH_AES_128_CCM TLS_DHE_RSA_WITH_AES_128_CCM_8 TLS_DHE_RSA_WITH_AES_128_GCM_SHA256
		TLS_DHE_RSA_WITH_AES_256_CCM TLS_DHE_RSA_WITH_AES_256_CCM_8 TLS_DHE_RSA_WITH_AES_256_GCM_SHA384
		TLS_ECDHE_ECDSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_ECDSA_WITH_NULL_SHA TLS_ECDHE_ECDSA_WITH_RC4_128_SHA
		TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CCM_8
		TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
		TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384
		TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_RSA_WITH_NULL_SHA TLS_ECDHE_RSA_WITH_RC4_128_SHA
		TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
		TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384 TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
		TLS_PSK_WITH_AES_128_CCM TLS_PSK_WITH_AES_128_CCM_8 TLS_PSK_WITH_AES_256_CCM TLS_PSK_WITH_AES_256_CCM_8
		TLS_RSA_EXPORT1024_WITH_DES_CBC_SHA TLS_RSA_EXPORT1024_WITH_RC4_56_SHA TLS_RSA_EXPORT_WITH_RC2_CBC_40_MD5
		TLS_RSA_EXPORT_WITH_RC4_40_MD5 TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_DES_CBC_SHA
		TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_CCM TLS_RSA_WITH_AES_128_CCM_8
		TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_CBC_SHA256 TLS_RSA_WITH_AES_256_CCM TLS_RSA_WITH_AES_256_CCM_8
		TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_GCM_SHA384 TLS_RSA_WITH_RC4_128_MD5 TLS_RSA_WITH_RC4_128_SHA
		TLS_RSA_WITH_NULL_MD5 TLS_RSA_WITH_NULL_NULL TLS_RSA_WITH_NULL_SHA TLS_RSA_WITH_NULL_SHA256`)
)
