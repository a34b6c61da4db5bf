# Redacts personal data in results. Checksums over a large result are too slow
# in Rego, so the policy names the kinds and nsx finds them.
package nsx.egress.redact_pii

default allow := true

transform := {"redact_kinds": input.nsx.settings.kinds} if not exempt

exempt if lower(input.subject.claims.groups[_]) in input.nsx.settings.groups
