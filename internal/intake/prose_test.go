package intake

import (
	"encoding/base64"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

var multipartMail = `Received: from mx.a.example ([192.0.2.9])
From: a@b.example
Subject: =?utf-8?q?=5BTLP=3AAMBER=5D_CVE-2024-3400?=
Content-Type: multipart/mixed; boundary=x

--x
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

Caf=E9 guests reach evil[.]exa=
mple today.
--x
Content-Type: text/html
Content-Transfer-Encoding: base64

` + base64.StdEncoding.EncodeToString([]byte(`<p>Block 192.0.2<b>[.]</b>1, <a href="https://c.example/x">see</a></p>`)) + `
--x
Content-Type: application/pdf

%PDF-1.7
--x--
`

var prose = map[string]sample{
	"brackets that look like half a mark": {"It needs ASP[.NET Core] to reach evil[.]example.", "evil.example doubtful(asp.net)"},
	"a secret in a sentence": {
		"The AES key is " + otherMD5 + ", and the sample id is " + md5Hex + ".", md5Key + " unsupported(MD5:" + otherMD5 + ")",
	},
	"other hashes in a sentence": {
		"Its JA3 hash is " + otherMD5 + ". A loader with a stolen certificate, " + md5Hex + ", ran.",
		md5Key + " unsupported(MD5:" + otherMD5 + ")",
	},
	"a harmless file in a sentence": {
		"The legitimate updater a.exe (MD5 " + md5Hex + ") starts it. It is legitimate, unlike the file b.exe (SHA-1: " + sha1Hex + ").",
		sha1Key + " benign(" + md5Key + ")",
	},
	"no spaces between words": {"连接evil[.]example和192.0.2[.]1下载", both},
	"nothing":                 {"All is well, e.g. in version 1.2.3 of a.exe.", ""},
	"firm values": {
		"# It uses CVE-2024-3400, drops a.exe (" + md5Hex + ") and calls “hxxp://evil[.]example/a”, then 192.0.2[.]1:443.",
		"192.0.2.1 http://evil.example/a " + md5Key + " CVE-2024-3400",
	},
	"plain values": {
		"See [this](https://a.example/x), ask 192.0.2.9 or write to a@b.example.\nwww.c.example\n192.0.2.8 answers too",
		"doubtful(https://a.example/x) doubtful(192.0.2.9) unsupported(a@b.example) doubtful(www.c.example) doubtful(192.0.2.8)",
	},
	"attached values": {
		"See CVE-2021-26855/CVE-2021-27065, evil[.]example's host and 192.0.2[.]1[3].", both + " CVE-2021-26855 CVE-2021-27065",
	},
	"a URL and a file":     {"hxxp://evil[.]example/a drops b.exe", "http://evil.example/a"},
	"a removed attachment": {"From: a@b.example\nTo: c@d.example\nContent-Transfer-Encoding: base64\n\nRemoved: " + md5Hex, md5Key},
	"an appendix": {
		"Indicators of compromise\n\n- evil.example\n\nC2: 192.0.2.1\n\nRegards\nwww.a.example", both + " doubtful(www.a.example)",
	},
	"a near miss":  {"It calls 192.0.2[.]300 too.", "bad_value(192.0.2[.]300)"},
	"other hashes": {"Its imphash " + md5Hex + " is common.", "unsupported(" + md5Key + ")"},
	"a web page":   {"<html><script>a[.]example</script><p>It calls evil&#91;.]example.<br>192.0.2[.]1</p>", both},
	"an e-mail":    {multipartMail, both + " CVE-2024-3400 doubtful(https://c.example/x)"},
}

func TestProse(t *testing.T) { checkSamples(t, prose, lenient, true) }

func TestMailKeepsLinesAndMarkingAndTellsOfAttachments(t *testing.T) {
	got, err := lenient.Read(Source{Data: []byte(multipartMail), Prose: true})
	if err != nil || got.TLP != tlp.Amber || len(got.Notes) != 1 || got.Records[0].Line != 3 || got.Records[1].Line != 10 {
		t.Errorf("got %+v, %v", got, err)
	}
}
