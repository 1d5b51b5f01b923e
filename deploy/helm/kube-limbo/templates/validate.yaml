{{- /*
Helm renders its files in reverse order, so this comes before any that a missing default would break.
rbac.reservations is the newest key that has a default.
*/ -}}
{{- range splitList " " "image webhook evidence admissionPolicy rbac page tls serviceMonitor prometheusRule alertmanagerConfig rulesConfigMap dashboards" -}}
{{- if not (kindIs "map" (get $.Values .)) }}{{ fail (printf "%s is empty, which removes its defaults: leave it out" .) }}{{ end -}}
{{- end -}}
{{- if not (hasKey .Values.rbac "reservations") -}}
{{- fail "this chart's default values are missing, as --reuse-values replaces them with the installed chart's: upgrade with --reset-then-reuse-values, or with -f and your values file" -}}
{{- end -}}
