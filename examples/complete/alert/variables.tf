variable "addresses" {
  description = "Our mail relays, gateways and other addresses whose reputation matters."
  type        = list(string)
}

variable "asn" {
  description = "Our autonomous system, such as AS64500."
  type        = string
}

variable "categories" {
  description = "The feeds to search for addresses in our networks. Each row read costs one record."
  type        = set(string)
  default     = ["Botnet Command and Control Server", "Malware"]
}

variable "bad_score" {
  description = "The score, from 1 to 10, at which an address is bad."
  type        = number
  default     = 4
}

variable "max_high_risk_events" {
  description = "The most sign-ins of high risk or worse that are normal within the window."
  type        = number
  default     = 5
}

variable "window" {
  description = "How far back feeds and events are read. Make it a little longer than the time between runs."
  type        = string
  default     = "90m"
}
