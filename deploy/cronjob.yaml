# The job's pod is the driver, and starts executors' pods from the same image.
# It needs the claim semmap-data (ReadWriteMany), with the corpus in corpus/.
apiVersion: v1
kind: ServiceAccount
metadata: {name: semmap}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: semmap}
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [create, get, list, watch, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: semmap}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: semmap}
subjects: [{kind: ServiceAccount, name: semmap}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: semmap}
spec:
  schedule: "0 2 1 * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2  # a retry goes on from the last finished stage
      template:
        spec:
          serviceAccountName: semmap
          restartPolicy: Never
          securityContext: {fsGroup: 185}
          containers:
            - name: driver
              image: semmap-spark:0.2.0.dev0
              args:
                - /opt/semmap-spark/deploy/submit.sh
                - kubernetes
                - run
                - --conf=spark.driver.host=$(POD_IP)
                - --conf=spark.kubernetes.driver.pod.name=$(POD_NAME)
                - --conf=spark.kubernetes.namespace=$(POD_NAMESPACE)
                - --
                - /data/corpus
                - --out=/data/semmap
              env:
                - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
                - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
              resources:
                requests: {cpu: "4", memory: 14Gi}
                limits: {memory: 14Gi}
              volumeMounts: [{name: data, mountPath: /data}]
          volumes: [{name: data, persistentVolumeClaim: {claimName: semmap-data}}]
