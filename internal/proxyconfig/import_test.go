package proxyconfig

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

func mustImport(t failer, text string) (Value, Problems) {
	t.Helper()
	config, problems, err := Import(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return config, problems
}

// supplySecrets copies each awaited secret from the file, as its user would.
func supplySecrets(t failer, config Value, text string) {
	t.Helper()
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		t.Fatalf("%v", err)
	}
	for _, path := range evaluate(config).Awaited {
		if path.String() == baseArgument {
			delete(config.Fields, AwaitingSecrets)
			continue
		}
		object, node := config, entry(file.Content[0], "identity")
		for _, step := range path[:len(path)-1] {
			if step.IsIndex {
				object, node = object.Items[step.Index], node.Content[step.Index]
			} else {
				object, node = object.Get(step.Name), entry(node, strings.TrimSuffix(step.Name, "_providers"))
			}
		}
		name := path[len(path)-1].Name
		object.Fields[name] = TextValue(entry(node, name).Value)
	}
}

func TestPublicConfigurationsRenderBack(t *testing.T) {
	files, err := os.ReadDir(samples.Path(t, "proxy-configs"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			text := string(samples.Read(t, "proxy-configs/"+file.Name()))
			config, _ := mustImport(t, text)
			supplySecrets(t, config, text)
			var want map[string]any
			if err := yaml.Unmarshal([]byte(text), &want); err != nil {
				t.Fatal(err)
			}
			got := readBack(t, mustRender(t, config))
			if !reflect.DeepEqual(got["identity"], want["identity"]) {
				t.Errorf("got %v, want %v", got["identity"], want["identity"])
			}
			loadSchemas(t).validate(t, got)

			config.Fields["base_yaml"] = TextValue(text)
			if whole := mustRender(t, config).YAML; want["version"] != nil && whole != text {
				t.Errorf("with the file as its base:\n%s", whole)
			}
		})
	}
}

func TestImportOfFilesAsPeopleKeepThem(t *testing.T) {
	const clean = "version: '23.10'\nidentity:\n  oauth:\n  - {name: a, restricted: true, client_id: '0123', client_secret: $S, " +
		"ssl: {certificate: ['@ca.pem']}}\n" +
		"  oidc: {client_id: '1e3', scopes: [profile, email]}\n"
	want := configOf(t, "config_version: '23.10', oauth: [{name: a, restricted: true, client_id: '0123', client_secret_ref: $S, "+
		"ssl: {certificate: ['@ca.pem']}}], "+
		"oidc: {client_id: '1e3', scopes: [profile, email]}")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for _, text := range []string{
		clean, utf16, "\ufeff" + edited("\n", "\r\n"), "# title\n---\n" + clean + "---\n",
		edited("'23.10'", "23.10", "'0123'", "0123", "'1e3'", "1e3"),
		edited("['@ca.pem']", "'@ca.pem'"), edited("  - {", "    {"), edited("true", "Yes"), edited("true", "'true'"),
		edited("[profile, email]", "profile email"), edited("name: a", "name: a, proxy: "), edited("name: a", "<<: {name: a}"),
	} {
		got, problems := mustImport(t, text)
		for name, value := range got.Fields {
			if !reflect.DeepEqual(value, want.Get(name)) || len(problems) > 0 {
				t.Errorf("%q gives %s = %+v and %v", text, name, value, problems)
			}
		}
	}
}

func TestImportNamesAllThatItLeaves(t *testing.T) {
	config, problems := mustImport(t, `
server: {password: hunter2}
identity:
  eai: {triggers: [/hunter2]}
  oauth:
    - {name: a, introspection_endpoint: $U, client_secret: hunter2, client_id: c, client_id_hdr: X, timeout: 5, client_secret:hunter2}
    - name: b
      introspection_endpoint: https://me:hunter2@id.example.com/i
      proxy: me:hunter2/@proxy.example.com
      ssl: {certificate: ['@ca.pem', `+quoted(privateKeyPEM())+`]}
      headers: [{name: A, source: text, value: hunter2}, {name: B, source: text, value: $B}]
  oidc: {discovery_endpoint: $U, client_id: c, client_secret: 'OBF:hunter2', scopes: [groups]}
`)
	expectProblems(t, problems,
		"warning: base_yaml must be supplied again", "warning: oauth[0] has keys that were not imported",
		"warning: oauth[0].client_secret was not imported", "warning: oauth[0].client_id_hdr was not imported",
		"warning: oauth[1].introspection_endpoint must have its credentials supplied again",
		"warning: oauth[1].proxy must be supplied again",
		"warning: oauth[1].ssl.certificate[1] holds a private key", "warning: oauth[1].headers[0].value was not imported",
		"warning: oidc.client_secret was not imported")
	for _, named := range []string{"server, identity.eai", "timeout, the key at line 6"} {
		if !strings.Contains(fmt.Sprint(problems), named) {
			t.Errorf("%s is not named in %v", named, problems)
		}
	}
	if text := fmt.Sprint(config); strings.Contains(text, "hunter2") || !strings.Contains(text, "https://id.example.com/i") {
		t.Errorf("imported %s", text)
	}
	if outcome := evaluate(config); len(outcome.Problems.Errors()) > 0 || len(outcome.Awaited) != 4 || outcome.Document != nil {
		t.Errorf("the import must plan but not render: %+v", outcome)
	}
}

func TestImportRefusesWhatItWouldMisread(t *testing.T) {
	_, problems := mustImport(t,
		"identity:\n  oauth:\n  - hunter2\n  - {restricted: hunter2, mapped_identity: {sub}, client_secret: !vault hunter2}\n")
	expectProblems(t, problems, "error: oauth[0] cannot be imported", "error: oauth[0].restricted cannot",
		"error: oauth[0].mapped_identity cannot", "error: oauth[0].client_secret cannot")

	for want, text := range map[string][]byte{
		"neither identity.oauth nor identity.oidc": []byte("Identity:\n  oidc: {client_id: c}\n"),
		"not UTF-8":             []byte("# caf\xe9 \nidentity: {}\n"),
		"larger than the limit": bytes.Repeat([]byte("#"), MaxDocumentBytes+1),
	} {
		if _, _, err := Import(bytes.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
