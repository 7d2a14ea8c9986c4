package access

// Point is something that the vendor's documents leave open, or that only the running proxy knows.
type Point struct {
	// Question completes the sentence "It is not known ...".
	Question string
	// Cure says how to write the configuration so that the answer does not matter.
	Cure string
}

// Points about the gateway as a whole.
var (
	noDecision = &Point{"what happens when policies exist but none decides; probably every signed-in user is let in, " +
		"and everyone if there is no identity provider",
		`End the policies with one that has paths ["*"], the rule anyuser, the action deny, and no host or methods.`}
	script = &Point{"what a script that runs before the policies does: it may decide the request, or rewrite it",
		"Narrow the script's paths, host or method so that it leaves this request alone. " +
			"If it is a reference to a request script that keeps the URL, method and host, write the script itself in the document."}
	ownPath = &Point{"whether the policies apply to the proxy's own paths", "Permit the path with the rule anyuser, or do not test it."}
	opaque  = &Point{"what a reference, or a key that passes unchecked, stands for", "Write the value itself in the document."}
	tooMany = &Point{"whether all readings agree, as too many open points meet in this request",
		"Give the request a host, and the user every attribute that the rules compare."}
)

// Points about which requests a policy applies to.
var (
	anyHost      = &Point{"whether a policy's host applies, as the request has none", "Give the request a host."}
	hostSpelling = &Point{"whether hosts are compared in any letter case, without their port, or with wildcards",
		"Write the policy's host exactly as the Host header has it, with one policy for each spelling, or leave host out."}
	methodSpelling = &Point{"whether methods are compared in any letter case, whether GET covers HEAD, or whether * works in methods",
		"List each method in capitals, HEAD too, or leave methods out to cover them all."}
	backtracking = &Point{"whether * backtracks before version 25.12; from then on it stops at the first occurrence of the next character",
		"Use * only at the end of a pattern, or move to version 25.12 or newer."}
	wildcardPair = &Point{"where a * stops that is followed by ?", "Use * only at the end of a pattern."}
	someQuery    = &Point{"which query string a client will send, and the policy's pattern matches some",
		"Use * only at the end of a pattern, or set authorization.include_query_string to false."}
	subpathBoundary = &Point{"whether include_subpaths also takes a longer name, or the path itself with a query string",
		`Say it with wildcards instead: "/admin*" takes both, and "/admin" with "/admin/*" takes neither.`}
	trailingSlash = &Point{"whether a path with a final slash is the same as one without", "List the path in both forms."}
	pathEscape    = &Point{"whether a backslash in a pattern escapes the next character", "Write the pattern without a backslash."}
	pathCase      = &Point{"whether a server's url_style.case_insensitive also holds for the policies",
		"Permit only the paths that are wanted and deny the rest, so that any other spelling is denied."}

	percentEscapes = pathSpelling("decodes percent escapes")
	pathParameters = pathSpelling("drops what follows a semicolon")
	extraSlashes   = pathSpelling("turns backslashes and doubled slashes into one slash")
	dotSegments    = pathSpelling("resolves . and ..")
)

func pathSpelling(change string) *Point {
	return &Point{"whether the proxy " + change + " in a path before it matches the policies",
		"Have both spellings of the path meet the same decision, or test the plain spelling."}
}

const signedInOnly = `To keep a rule to signed-in users, first test a claim that they all have, as in (exists sub) and (not name = "x").`

// Points about whether a rule holds.
var (
	ruleByName = &Point{"whether the key rule may give the name of an entry of authorization.rules",
		"Write the rule in the policy, or leave rule out and give the policy the entry's name."}
	nestedPredefined = &Point{"what anyuser or anyauth means inside an expression", "Use it as the whole rule of a policy of its own."}
	anonymousRule    = &Point{"whether a rule other than anyuser can hold for someone who is not signed in",
		`Write anyuser where everyone is meant, in place of (). ` + signedInOnly}
	anonymousAttribute = &Point{"which built-in attributes someone has who is not signed in", signedInOnly}
	builtInAttribute   = &Point{"whether the proxy sets this built-in attribute, which the request's user does not list",
		"Give the user that attribute."}
	precedence       = &Point{`whether "and" binds tighter than "or"`, "Put parentheses around each group."}
	missingAttribute = &Point{"whether this comparison holds for a user who lacks the attribute",
		`Write not (name = "x") in place of name != "x", or test for the attribute first, as in (exists name) and (name < "5").`}
	manyValues = &Point{"how an attribute with several values compares when the rule has no quantifier", "Put any or all before its name."}
	letterCase = &Point{"whether rules compare names and values in any letter case", "Spell them in the rule as the credential does."}
	valueOrder = &Point{"whether values are compared as numbers or as text",
		"Compare with =, or use numbers that all have the same length."}
	valueEscape = &Point{"whether a backslash in a quoted value escapes the next character", "Write the value without a backslash."}
	dialect     = &Point{"which dialect matches uses, and whether it must match the whole value or heeds letter case",
		"Compare with =, or anchor a plain expression with ^ and $."}
)

// These are no doubts, but the choices by which one trial stands for many requests.
var someMethod, someUser = &Point{}, &Point{}
