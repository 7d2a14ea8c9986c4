package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var worthTrying = [][2]string{
	{"Private collection", sandbox.PrivateCollection},
	{"Another private collection", sandbox.SecondPrivateCollection},
	{"Public collection", sandbox.PublicCollection},
	{"TLP green collection", sandbox.GreenCollection},
	{"Read-only collection", sandbox.ReadOnlyCollection},
	{"Collection with contents", sandbox.PopulatedCollection},
	{"An attachment in it", sandbox.AttachmentID},
	{"Group", sandbox.GroupID},
	{"Bad addresses", list(sandbox.BotnetIP, sandbox.ScannerIP, sandbox.SpamIPv6)},
	{"Clean address", sandbox.CleanIP},
	{"Address with no report", sandbox.UnknownIP},
	{"ASN", strconv.Itoa(sandbox.ASN)},
	{"Blocklist categories", list(sandbox.Botnet, sandbox.Malware, sandbox.Scanning, sandbox.Spam)},
	{"Malware hashes", list(sandbox.MalwareMD5, sandbox.MalwareSHA1)},
	{"Malware family", sandbox.MalwareFamily},
	{"App", sandbox.AppName},
	{"URL", sandbox.BotnetURL},
	{"Hosts", list(sandbox.BotnetHost, sandbox.CleanHost)},
	{"Vulnerability", sandbox.CVE},
	{"TAXII collections", list("ti.c2server.ipv4", "ti.phishing.url")},
	{"TAXII 2 collections to write, at root " + sandbox.SharingRoot, list(sandbox.TAXII2Shared, sandbox.TAXII2Inbox)},
}

func list(values ...string) string { return strings.Join(values, ", ") }

func describe(w io.Writer, envFile string) error {
	var text strings.Builder
	text.WriteString("\nValues to try:\n")
	for _, row := range worthTrying {
		fmt.Fprintf(&text, "  %s\t%s\n", row[0], row[1])
	}
	fmt.Fprintf(&text, "\nIn another shell, paste the export lines or run: . %s\n", shellQuoted(envFile))
	text.WriteString("Ctrl-C stops the sandbox, and it forgets what was written.\n")

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}
