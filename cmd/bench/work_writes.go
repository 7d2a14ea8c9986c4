package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// checkKeys requires that the collection was sent each key exactly once.
func (t *trial) checkKeys(count int) error {
	sent, distinct := t.Keys(sandbox.PrivateCollection), map[sandbox.Key]bool{}
	for _, key := range sent {
		distinct[key] = true
	}
	return errors.Join(expect("keys sent", len(sent), count), expect("distinct keys", len(distinct), count))
}

func keyTitle(count int) string {
	return fmt.Sprintf("Apply %s keys at %s", short(count), remoteLatency)
}

func bulkKeys(count int) *workload {
	return &workload{
		title: keyTitle(count), provider: ours, latency: remoteLatency, command: apply,
		arrange: func(t *trial) error {
			return errors.Join(t.writeAddresses(count), t.configure(`resource "threatintel_collection_reports" "all" {
				  collection_id = %q
				  ips           = %s
				}`, sandbox.PrivateCollection, addressList))
		},
		verify: func(t *trial, _ []byte) error { return t.checkKeys(count) },
	}
}

// restAPIKeys has one object for each key. The service cannot show one key, so each reads back the collection's small record.
func restAPIKeys(count int) *workload {
	return &workload{
		title: keyTitle(count), provider: restAPIPeer, latency: remoteLatency, command: apply,
		arrange: func(t *trial) error {
			return errors.Join(t.writeAddresses(count), t.configure(`
				provider "restapi" {
				  uri          = "%s/casefiles"
				  username     = %q
				  password     = %q
				  root_ca_file = %q
				}
				resource "restapi_object" "each" {
				  for_each  = toset(%s)
				  object_id = each.key
				  path      = "/%[6]s/createreports"
				  read_path = "/%[6]s"
				  data      = jsonencode({ reportkeys = [{ type = "IP", value = each.key, wanted = true }] })

				  ignore_all_server_changes = true
				}`, t.BaseURL, sandbox.APIKey, sandbox.APIPassword, t.CAFile, addressList, sandbox.PrivateCollection))
		},
		verify: func(t *trial, _ []byte) error { return t.checkKeys(count) },
	}
}

// mixedKeys is a list file of addresses, URLs, hosts and SHA-256 hashes in equal parts.
func mixedKeys(count int) []byte {
	var file []byte
	for i, ip := range sandbox.Addresses("240.0.0.0", count) {
		if kind := i % 4; kind == 0 {
			file = fmt.Appendln(file, ip)
		} else {
			file = fmt.Appendf(file, []string{"https://host-%d.example.net/Login\n", "host-%d.example.org\n", "f%063x\n"}[kind-1], i)
		}
	}
	return file
}

func unchangedKeys(count int) *workload {
	return &workload{
		title: fmt.Sprintf("Plan with no change, %s keys in sources", short(count)), provider: ours, command: planNoChange,
		arrange: func(t *trial) error {
			err := errors.Join(t.write("keys.txt", mixedKeys(count)), t.configure(`resource "threatintel_collection_reports" "all" {
				  collection_id = %q
				  sources       = ["keys.txt"]
				}`, sandbox.PrivateCollection))
			if err == nil {
				_, err = t.run(apply...)
			}
			return err
		},
		verify: func(t *trial, _ []byte) error { return t.checkKeys(count) },
	}
}

const (
	stixStart = `<stix:STIX_Package xmlns:stix="http://stix.mitre.org/stix-1" xmlns:cybox="http://cybox.mitre.org/cybox-2"
  xmlns:AddressObj="http://cybox.mitre.org/objects#AddressObject-2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="1.2">
<stix:Observables cybox_major_version="2" cybox_minor_version="1">
`
	stixObservable = `<cybox:Observable><cybox:Object><cybox:Properties xsi:type="AddressObj:AddressObjectType" category="ipv4-addr">` +
		`<AddressObj:Address_Value condition="Equals">%s</AddressObj:Address_Value>` +
		"</cybox:Properties></cybox:Object></cybox:Observable>\n"
	stixEnd = "</stix:Observables></stix:STIX_Package>\n"
)

func stixFile(size int) (file []byte, addresses int) {
	file = []byte(stixStart)
	for addr := netip.MustParseAddr("240.0.0.0"); len(file) < size || addresses == 0; addr, addresses = addr.Next(), addresses+1 {
		file = fmt.Appendf(file, stixObservable, addr)
	}
	return append(file, stixEnd...), addresses
}

func stixUpload(size int) *workload {
	type result struct {
		KeyCounts map[string]int `json:"key_counts"`
	}
	return &workload{
		title: fmt.Sprintf("Apply a STIX file of %s MB", short(float64(size)/megabyte)), provider: ours, command: apply,
		arrange: func(t *trial) error {
			file, _ := stixFile(size)
			return errors.Join(t.write("package.xml", file), t.configure(`resource "threatintel_collection_stix" "all" {
				  collection_id = %q
				  source        = "package.xml"
				}`, sandbox.PrivateCollection))
		},
		verify: eachInstance(func(t *trial, all []result) error {
			file, addresses := stixFile(size)
			if uploads := t.Uploads(sandbox.PrivateCollection); len(uploads) != 1 || !bytes.Equal(uploads[0].Content, file) {
				return errors.New("wrong result: the collection does not hold the file exactly once")
			}
			return expect("addresses counted", all[0].KeyCounts["IP"], addresses)
		}),
	}
}
