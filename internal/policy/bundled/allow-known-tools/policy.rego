# Denies every tool that is not listed, so that one which a server adds or
# renames is looked at before it is used.
package nsx.ingress.allow_known_tools

default allow := false

allow if lower(input.nsx.tool) in input.nsx.settings.tools

reason := sprintf("%q is not among the tools allowed on this server", [input.nsx.tool]) if not allow
