package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

const proxyLimitSeconds = 3

func proxyScenario(scaled func(int) int) scenario {
	s := scenario{workloads: []*workload{testedGatewayPlan(scaled(500))}}
	for _, applied := range []bool{false, true} {
		// The framework's time grows with the square of config's size, so a large gateway is given as documents.
		s.workloads = append(s.workloads, gatewayPlan(scaled(500), "documents", applied), gatewayPlan(scaled(50), "config", applied))
	}
	for _, w := range s.workloads {
		s.targets = append(s.targets, under(w, "seconds", seconds, proxyLimitSeconds))
	}
	return s
}

// gatewayPlan plans a gateway whose resource servers stand in one argument. If it was applied before, their port has changed since.
func gatewayPlan(count int, argument string, applied bool) *workload {
	age := "new"
	if applied {
		age = "changed"
	}
	configure := func(t *trial, port int) error { return configureGateway(t, argument, count, port) }
	return &workload{
		title:    fmt.Sprintf("Plan a %s gateway of %s resource servers in `%s`", age, short(count), argument),
		provider: ours, command: plan,
		arrange: func(t *trial) error {
			if applied {
				if err := configure(t, 443); err != nil {
					return err
				}
				if _, err := t.run(apply...); err != nil {
					return err
				}
			}
			return configure(t, 8443)
		},
		verify: func(t *trial, _ []byte) error {
			return expectInPlan(t, "servers in the planned json", `"port": 8443`, count)
		},
	}
}

// expectInPlan counts a text in the saved plan.
func expectInPlan(t *trial, what, text string, count int) error {
	saved, err := zip.OpenReader(filepath.Join(t.dir, planFile))
	if err != nil {
		return err
	}
	defer saved.Close()
	changes, err := fs.ReadFile(saved, "tfplan")
	if err != nil {
		return err
	}
	return expect(what, bytes.Count(changes, []byte(text)), count)
}

const gatewayStart = `resource "threatintel_proxy_config" "gateway" {
	config_version = "24.12"
`

func configureGateway(t *trial, argument string, count, port int) error {
	if argument == "config" {
		return t.configure(gatewayStart+`config = { resource_servers = [for i in range(%d) : {
				path = "/app${i}", connection_type = "ssl", servers = [{ host = "app${i}.internal", port = %d }]
			}] }
		}`, count, port)
	}
	return errors.Join(t.write("servers.yaml", serversDocument(count, port)),
		t.configure(gatewayStart+`documents = { "servers.yaml" = file("servers.yaml") }
		}`))
}

func serversDocument(count, port int) []byte {
	text := []byte("resource_servers:\n")
	for i := range count {
		text = fmt.Appendf(text, "- path: /app%d\n  connection_type: ssl\n  servers:\n  - host: app%[1]d.internal\n    port: %d\n", i, port)
	}
	return text
}

// testedGatewayPlan plans a gateway that has a policy and an expectation for each of its resource servers.
func testedGatewayPlan(count int) *workload {
	return &workload{
		title:    fmt.Sprintf("Plan a gateway of %s resource servers, %[1]s policies and %[1]s expectations in `documents`", short(count)),
		provider: ours, command: plan,
		arrange: func(t *trial) error {
			policies, expectations := []byte("policies:\n  authorization:\n"), []byte{}
			for i := range count {
				policies = fmt.Appendf(policies,
					"  - {name: app%d, paths: [/app%[1]d, /app%[1]d/*], rule: any groups = \"team%[1]d\", action: permit}\n", i)
				// Every other user is in the wrong team. A deny is the dearer test, as it must hold with any query string.
				expectations = fmt.Appendf(expectations,
					"expect {\npath = \"/app%d/page\"\nuser = { groups = [\"team%d\"] }\ndecision = %q\n}\n",
					i, i+i%2, []string{"permit", "deny"}[i%2])
			}
			policies = append(policies, "  - {name: rest, paths: ['*'], rule: anyuser, action: deny}\n"...)
			return errors.Join(t.write("servers.yaml", serversDocument(count, 8443)), t.write("policies.yaml", policies),
				t.write("identity.yaml", []byte("identity: {oauth: [{name: api, introspection_endpoint: $URL}]}\n")),
				t.configure(gatewayStart+`strict = true
					documents = { for name in ["servers.yaml", "policies.yaml", "identity.yaml"] : name => file(name) }
					%s}`, expectations))
		},
		verify: func(t *trial, _ []byte) error { return expectInPlan(t, "entries of access", "; nobody else", 2*count) },
	}
}
