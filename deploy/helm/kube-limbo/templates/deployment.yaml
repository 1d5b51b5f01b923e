{{- $scheme := include "kube-limbo.scheme" . -}}
{{- $annotations := dict "checksum/config" (include "kube-limbo.config" . | sha256sum) -}}
{{- /* Not beside a ServiceMonitor, or a Prometheus that honours both would scrape twice. */ -}}
{{- if not .Values.serviceMonitor.enabled -}}
{{- $_ := merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080" "prometheus.io/scheme" $scheme) -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kube-limbo.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if include "kube-limbo.evidenceClaim" . }}
  # The old pod goes first, since a ReadWriteOnce volume would keep the new one waiting for ever.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
  {{- end }}
  selector:
    matchLabels:
      {{- include "kube-limbo.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "kube-limbo.selector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        {{- mergeOverwrite $annotations (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "kube-limbo.name" . }}
      enableServiceLinks: false
      {{- with .Values.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $key }}
      {{- dict $key . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if gt (int .Values.replicas) 1 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "kube-limbo.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: kube-limbo
          image: {{ include "kube-limbo.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/kube-limbo/config/config.yaml
            {{- with .Values.namespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
            {{- with .Values.namespacesDenylist }}
            - --namespaces-denylist={{ join "," . }}
            {{- end }}
            {{- if .Values.webhook.existingSecret }}
            - --webhook-token-file=/etc/kube-limbo/webhook/token
            {{- end }}
            {{- if .Values.tls.existingSecret }}
            - --tls-cert-file=/etc/kube-limbo/tls/tls.crt
            - --tls-key-file=/etc/kube-limbo/tls/tls.key
            {{- end }}
            {{- if .Values.page.expose }}
            - --page-host=0.0.0.0
            {{- end }}
            {{- with .Values.page.allowedHosts }}
            - --page-allowed-hosts={{ join "," . }}
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: {{ $scheme }}
              containerPort: 8080
            {{- if .Values.page.expose }}
            - name: {{ $scheme }}-page
              containerPort: 8081
            {{- end }}
          # Not on /readyz: a restart would not help while the API server is away.
          livenessProbe:
            httpGet: {path: /healthz, port: 8080, scheme: {{ upper $scheme }}}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: 8080, scheme: {{ upper $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          # So that `kubectl describe` shows why a configuration was refused.
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # No subPath, so that a new token or certificate reaches the running pod.
          volumeMounts:
            - {name: config, mountPath: /etc/kube-limbo/config, readOnly: true}
            {{- range $name := list "webhook" "tls" }}
            {{- if (get $.Values $name).existingSecret }}
            - {name: {{ $name }}, mountPath: /etc/kube-limbo/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
            {{- if .Values.evidence.enabled }}
            - {name: evidence, mountPath: /var/lib/kube-limbo/evidence}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "kube-limbo.name" . }}
        {{- range $name := list "webhook" "tls" }}
        {{- with (get $.Values $name).existingSecret }}
        - name: {{ $name }}
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- end }}
        {{- if .Values.evidence.enabled }}
        - name: evidence
          {{- with include "kube-limbo.evidenceClaim" . }}
          persistentVolumeClaim:
            claimName: {{ quote . }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "kube-limbo.metadata" (dict "root" .) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "kube-limbo.selector" . | nindent 6 }}
{{- end }}
