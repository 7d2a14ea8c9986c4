// Package stixexport writes STIX 2 bundles. Equal input gives equal text, ids included.
package stixexport

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"
)

// namespace keeps these ids apart from those of other programs. Changing it would change every id.
var namespace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("terraform-provider-threatintel"))

func stableID(objectType string, name []byte) string {
	return objectType + "--" + uuid.NewSHA1(namespace, name).String()
}

// Join puts objects into one bundle, each on a line of its own. Only a STIX 2.0 bundle has a specVersion.
func Join(objects []json.RawMessage, specVersion string) (string, error) {
	var list bytes.Buffer
	for i, object := range objects {
		if i > 0 {
			list.WriteString(",\n")
		}
		if err := json.Compact(&list, object); err != nil {
			return "", err
		}
	}
	head := fmt.Sprintf(`{"type":"bundle","id":%q`, stableID("bundle", list.Bytes()))
	if specVersion != "" {
		head += fmt.Sprintf(`,"spec_version":%q`, specVersion)
	}
	if len(objects) == 0 { // STIX allows no empty list.
		return head + "}\n", nil
	}
	return head + `,"objects":[` + "\n" + list.String() + "\n]}\n", nil
}
