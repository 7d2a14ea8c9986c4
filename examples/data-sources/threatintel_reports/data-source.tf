data "threatintel_reports" "analysis" {
  type  = "threatanalysis"
  limit = 10
}

output "headlines" {
  value = data.threatintel_reports.analysis.reports[*].name
}
