# kubectl apply --kustomize deploy
# It reads DOMAIN, HOST_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD from .env in this folder; see docs/hosting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: rollbridge
resources:
  - kubernetes/namespace.yaml
  - kubernetes/dice.yaml
  - kubernetes/postgres.yaml
  - kubernetes/redis.yaml
  - kubernetes/ingress.yaml
images:
  - name: rollbridge
    newName: registry.example.org/rollbridge # where you pushed the image
    newTag: "1"
configMapGenerator:
  - name: postgres
    files: [postgresql.conf]
  - name: redis
    files: [redis.conf]
secretGenerator:
  - name: rollbridge
    envs: [.env]
