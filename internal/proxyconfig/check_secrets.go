package proxyconfig

import (
	"maps"
	"slices"
	"strings"
)

// decryptionKeys names the key under secrets that each kind of encrypted value needs.
var decryptionKeys = map[string]string{"OBF:": "obf_key", "ENC:": "enc_key"}

// eachText calls visit for every piece of text under s that the table knows, with the object that holds it.
func eachText(f Field, s setting, parent Value, visit func(f Field, text setting, parent Value)) {
	switch f = f.shapeFor(s.Value); {
	case s.Kind == List:
		for _, item := range s.items() {
			eachText(f.element(), item, parent, visit)
		}
	case s.Kind == Object:
		for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
			if child, known := f.child(name); known {
				eachText(child, s.get(name), s.Value, visit)
			}
		}
	case s.Text != "":
		visit(f, s, parent)
	}
}

// secrets checks the references and secrets under s. With warnIfStored, a literal secret draws a warning.
func (c *checker) secrets(g gateway, f Field, s setting, warnIfStored bool) {
	eachText(f, s, Value{}, func(f Field, s setting, parent Value) {
		prefix := referencePrefix.FindString(s.Text)
		key, isEncrypted := decryptionKeys[prefix]
		switch {
		case isEncrypted:
			if g.section("secrets").Get(key).Kind == Null {
				c.warn(missingKey, s.path, "is an "+strings.TrimSuffix(prefix, ":")+" value, but secrets."+key+" is not set",
					"The proxy needs that key to read the value. Set it, unless a file that the provider was not given does.")
			}
		case !s.path.inDocument() || namesOutsideValue(f.secrecyIn(parent, s.Text), s.Text):
		case warnIfStored && isCredential(f, s.Text, parent):
			c.warn(literalSecret, s.path, "is a literal secret, which the state will hold", "Replace it with "+referenceForms+
				". If an argument sets this key, delete it from the file. The ephemeral resource stores nothing.")
		case externalReference.MatchString(s.Text) && s.path[0].Name != baseArgument:
			c.warn(unclearReference, s.path, "may be a reference or a secret",
				"The proxy will look it up, but it is masked and left out of referenced_*. "+
					"Write a variable in capitals, or a file with a dot or a slash. If it is the secret itself, "+
					"put it behind such a reference.")
		case prefix != "" && !isReference(s.Text) && c.warnings < maxProblems && !c.hasProblemAt(s.path):
			c.malformedReference(s.path)
		}
	})
}

// isCredential is narrower than what is masked: it leaves out text that only may be secret, such as a response header's.
func isCredential(f Field, text string, parent Value) bool {
	return f.secrecy == password || f.secrecy == keyMaterial || f.secrecy == address && hasCredentials(text) ||
		f.secrecy == literalText && parent.Get("source").Text == "text"
}

func (c *checker) malformedReference(path Path) {
	c.warn(unclearReference, path, "starts like a reference but is not one",
		"The proxy will try to resolve it. Write "+referenceForms+"; text that really starts this way can be put behind one of those.")
}
