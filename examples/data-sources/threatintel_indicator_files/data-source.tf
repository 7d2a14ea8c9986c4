# Read every file under intel/ but hidden files, READMEs and licences. This needs no account.
data "threatintel_indicator_files" "all" {
  sources = [
    for name in fileset(path.module, "intel/**") : "${path.module}/${name}"
    if !can(regex("(?i)(^|/)(\\.|readme|licen[cs]e(\\.|$))", name))
  ]
  include_records = true
}

output "keys" {
  value = {
    for record in data.threatintel_indicator_files.all.records :
    record.value => "${record.source}:${record.line}"
  }
}

output "held_back" {
  value = [
    for held in data.threatintel_indicator_files.all.held_back :
    "${held.source}:${held.line}: ${held.value} is ${held.reason}, by the rule ${held.rule}"
  ]
}
