apiVersion: apps/v1
kind: Deployment
metadata:
  name: dice
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: dice}
  template:
    metadata:
      labels: {app: dice}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8765"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named rollbridge would set ROLLBRIDGE_PORT
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: dice}
      containers:
        - name: dice
          image: rollbridge
          ports:
            - {name: http, containerPort: 8765}
          env:
            - name: DOMAIN
              valueFrom:
                secretKeyRef: {name: rollbridge, key: DOMAIN}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: rollbridge, key: POSTGRES_PASSWORD}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: rollbridge, key: REDIS_PASSWORD}
            - name: ROLLBRIDGE_HOST_KEY
              valueFrom:
                secretKeyRef: {name: rollbridge, key: HOST_KEY}
            - {name: ROLLBRIDGE_PUBLIC_URL, value: "https://$(DOMAIN)"}
            - {name: ROLLBRIDGE_POSTGRES, value: "postgresql://rollbridge:$(POSTGRES_PASSWORD)@postgres/rollbridge"}
            - {name: ROLLBRIDGE_REDIS, value: "redis://:$(REDIS_PASSWORD)@redis:6379/0"}
            - {name: ROLLBRIDGE_TRUSTED_PROXY, value: 10.0.0.0/8} # the addresses of your ingress controller's pods
            - {name: ROLLBRIDGE_LOG_FORMAT, value: json}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          lifecycle:
            preStop: # lets the ingress stop sending before the port closes
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: dice
spec:
  selector: {app: dice}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dice
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: dice}
