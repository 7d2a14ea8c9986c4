# Commit 11290a1 wrote state.json. It filed the expired address, the private one and the URL with an e-mail address.
resource "threatintel_collection_reports" "same" {
  collection_id   = "11111111111111111111111111111aaa"
  sources         = ["same.csv"]
  vulnerabilities = ["CVE-2099-0001"]
}

resource "threatintel_collection_stix" "same" {
  collection_id = "33333333333333333333333333333ccc"
  source        = "upload.json"
}

resource "threatintel_collection_reports" "now_held" {
  collection_id = "22222222222222222222222222222bbb"
  sources       = ["now-held.txt"]
}
