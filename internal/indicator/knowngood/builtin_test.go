package knowngood

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestBuiltInList(t *testing.T) {
	covered := `127.0.0.1 127.9.9.9 ::1 0.0.0.0 :: 8.8.8.8 1.1.1.1 9.9.9.9 2606:4700:4700::1111 http://127.0.0.1:8080/a dns.google
		d41d8cd98f00b204e9800998ecf8427e DA39A3EE5E6B4B0D3255BFEF95601890AFD80709
		e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
		https://1.1.1.1/dns-query 104.21.0.9 https://151.101.1.1/ 2a04:4e42::1 198.41.0.4 root-servers.net a.root-servers.net
		microsoft.com www.google.com https://www.google.com/ http://github.com docs.google.com login.microsoftonline.com
		update.microsoft.com sharepoint.com storage.googleapis.com raw.githubusercontent.com urldefense.proofpoint.com 1drv.ms
		api.ipify.org checkip.amazonaws.com cdn.discordapp.com bit.ly www.bit.ly https://pastebin.com:443 api.telegram.org:443
		co.uk github.io duckdns.org s3.amazonaws.com co.ck xn--55qx5d.cn
		windows.net core.windows.net compute.amazonaws.com us-east-1.amazonaws.com digitaloceanspaces.com equinox.io
		us-east-1.elb.amazonaws.com us-west-2.compute.amazonaws.com v10.events.data.microsoft.com outlook.live.com api.github.com`
	expect(t, setFrom(t, "", true), BuiltIn, covered)
	expect(t, setFrom(t, "", false), None, covered)
	expect(t, nil, None, covered)
}

func TestPathsAndTenantsStayIndicators(t *testing.T) {
	expect(t, setFrom(t, "", true), None, `10.0.0.1 192.168.1.1 192.0.2.1 198.18.0.1 2001:db8::1 example.com www.example.org a.example
		https://github.com/a/b.exe https://www.google.com/?q=a https://drive.google.com/file/d/x bit.ly/a s3.amazonaws.com/bucket/a
		http://104.21.0.9/a.exe http://intranet/ google.com.evil.example evil-google.com evil.co.ck
		evil.github.io evil.sharepoint.com evil.blob.core.windows.net evil.storage.googleapis.com evil.s3.amazonaws.com evil.duckdns.org
		evil.mooo.com evil.onmicrosoft.com evil.okta.com evil.wordpress.com evil.oast.fun evil.cloudapp.azure.com d1.cloudfront.net
		ec2-192-0-2-1.compute-1.amazonaws.com ec2-192-0-2-1.us-west-2.compute.amazonaws.com evil-1.us-east-1.elb.amazonaws.com
		evil.github.com evil.spaces.live.com evil.us-south.functions.cloud.ibm.com evil.ipfs.infura.io evil.uc.r.appspot.com`)
}

// A public suffix below a domain shows that it has tenants, whom "*." would shield.
func TestNoWildcardCoversAPublicSuffixsTenants(t *testing.T) {
	set := setFrom(t, "", true)
	for name, listed := range set.builtIn.names {
		if listed.group == suffixGroup && listed.coversBelow == 0 && strings.Contains(name, ".") {
			expect(t, set, None, "http://a-tenant."+name)
		}
	}
}

func TestEveryBuiltInGroupGivesItsReason(t *testing.T) {
	names, _ := fs.Glob(builtInFiles, "builtin/*")
	for _, name := range names {
		text, _ := builtInFiles.ReadFile(name)
		if bare := regexp.MustCompile(`\A[^\[].*|(?m)^\[.*\n[^#]`).Find(text); bare != nil {
			t.Errorf("%s: %q needs a group in brackets, with a comment below it", name, bare)
		}
	}
}
