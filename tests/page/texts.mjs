// What people have in their clipboards.

const configuration = (prefix, keys) =>
  `<configuration>\n${Object.entries(keys)
    .map(([key, value]) => `  <property><name>${prefix}${key}</name><value>${value}</value></property>\n`)
    .join("")}</configuration>\n`;

export const site = (keys) => configuration("yarn.", keys);
export const queues = (keys) => configuration("yarn.scheduler.capacity.root.", keys);

export const RESERVATIONS_ON = site({ "resourcemanager.reservation-system.enable": true });

export const RAY_CLUSTER = `kind: RayCluster
apiVersion: ray.io/v1
spec:
  headGroupSpec:
    rayStartParams: { num-cpus: "64", num-gpus: "8", memory: "64000000000" }
    template: { spec: { containers: [{ name: head }] } }
`;

export const RAY_SERVICE = `kind: RayService
apiVersion: ray.io/v1
spec:
  serveConfigV2: |
    applications:
      - name: chat
        import_path: chat:app
        deployments:
          - name: Model
            placement_group_bundles: [{CPU: 1}, {GPU: 16}]
            placement_group_strategy: PACK
  rayClusterConfig:
    headGroupSpec:
      rayStartParams: { num-cpus: "64", num-gpus: "8" }
      template: { spec: { containers: [{ name: head }] } }
`;

export const STUCK_STATUS = `======== Autoscaler status: 2035-01-31 22:00:00.000000 ========
Node status
---------------------------------------------------------------
Active:
 1 worker
Pending:
 (no pending nodes)
Recent failures:
 (no failures)

Resources
---------------------------------------------------------------
Total Usage:
 0.0/4.0 CPU

Total Demands:
 {'CPU': 2.0} * 3 (PACK): 1+ pending placement groups

Node: 0a1b2c3d (worker)
 Usage:
  0.0/4.0 CPU
`;

export const METRICS = JSON.stringify({ clusterMetrics: { totalMB: 204_800, totalVirtualCores: 50 } });

const stage = { capability: { memory: 1024, vCores: 1 }, "num-containers": 1, "min-concurrency": 1, duration: 60_000 };

export const RESERVATION_LIST = JSON.stringify({
  reservations: [
    {
      "acceptance-time": 1,
      user: "etl",
      "reservation-id": "reservation_1_0001",
      "resource-allocations": [
        { resource: stage.capability, startTime: 4_000_000_000_000, endTime: 4_000_000_060_000 },
      ],
      "reservation-definition": {
        arrival: 4_000_000_000_000,
        deadline: 4_000_000_060_000,
        "reservation-requests": { "reservation-request-interpreter": 1, "reservation-request": [stage] },
      },
    },
  ],
});
