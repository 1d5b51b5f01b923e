// Real Spark in cluster mode. Its pods run the busybox image, with Spark and this machine's libraries mounted into it.
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { KUBERNETES_SERVICE_ADDRESS } from "../../test/harness/cluster/sandbox.js";
import { BUSYBOX_IMAGE, type Cluster, output, scratchFile } from "../../test/harness/index.js";
import { fromConda } from "../../test/harness/install/conda.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const API_SERVER = `https://${KUBERNETES_SERVICE_ADDRESS}:443`;

export interface Spark {
  prefix: string;
  env: { SPARK_HOME: string; JAVA_HOME: string; PYSPARK_PYTHON: string };
}

export interface Application {
  namespace: string;
  /** The second argument of app.py. Its folder is mounted into the pods. */
  runsFile: string;
  ending: string;
  /** Added to the driver's pod and to each executor's. */
  sidecars: object[];
}

/** About 1.6 GB on first use. */
export async function installSpark(): Promise<Spark> {
  const programs = await fromConda("spark", ["pyspark=4.1.2", "openjdk=17"]);
  const [prefix, python] = [dirname(programs), join(programs, "python")];
  const home = await output(python, [join(programs, "find_spark_home.py")]);
  return { prefix, env: { SPARK_HOME: home.trim(), JAVA_HOME: join(prefix, "lib/jvm"), PYSPARK_PYTHON: python } };
}

function podTemplate({ prefix, env }: Spark, { runsFile, sidecars }: Application, role: string): string {
  const writable = dirname(runsFile);
  const paths = [writable, prefix, HERE, "/usr", "/lib", "/lib64", "/etc/passwd"];
  const main = {
    name: `spark-kubernetes-${role}`,
    command: ["/usr/bin/bash", join(HERE, "entrypoint.sh")],
    env: Object.entries({ ...env, PATH: "/usr/bin:/bin" }).map(([name, value]) => ({ name, value })),
    volumeMounts: paths.map((path, index) => ({ name: `host-${index}`, mountPath: path, readOnly: path !== writable })),
  };
  const volumes = paths.map((path, index) => ({ name: `host-${index}`, hostPath: { path } }));
  const spec = { terminationGracePeriodSeconds: 2, containers: [main, ...sidecars], volumes };
  return scratchFile(`${role}.yaml`, { apiVersion: "v1", kind: "Pod", spec });
}

/** Returns once the pod `driver` exists. */
export async function submit(cluster: Cluster, spark: Spark, application: Application): Promise<void> {
  const { namespace, ending, runsFile } = application;
  const inNamespace = (...args: string[]): Promise<string> => cluster.kubectl([...args, `--namespace=${namespace}`]);
  await inNamespace(
    "create",
    "role",
    "spark",
    "--verb=*",
    "--resource=pods,services,configmaps,persistentvolumeclaims",
  );
  await inNamespace("create", "rolebinding", "spark", "--role=spark", `--serviceaccount=${namespace}:default`);
  const settings = {
    "spark.executor.instances": 1,
    "spark.ui.enabled": false,
    "spark.pyspark.python": spark.env.PYSPARK_PYTHON,
    "spark.kubernetes.namespace": namespace,
    "spark.kubernetes.container.image": BUSYBOX_IMAGE,
    "spark.kubernetes.submission.waitAppCompletion": false,
    "spark.kubernetes.driver.master": API_SERVER,
    "spark.kubernetes.driver.pod.name": "driver",
    "spark.kubernetes.driver.request.cores": "100m",
    "spark.kubernetes.driver.podTemplateFile": podTemplate(spark, application, "driver"),
    "spark.kubernetes.executor.request.cores": "100m",
    "spark.kubernetes.executor.podTemplateFile": podTemplate(spark, application, "executor"),
  };
  const [command, ...args] = cluster.inside(join(spark.env.SPARK_HOME, "bin/spark-submit"), [
    ...["--master", `k8s://${API_SERVER}`, "--deploy-mode", "cluster", "--name", ending],
    ...Object.entries(settings).flatMap(([name, value]) => ["--conf", `${name}=${value}`]),
    ...[`local://${join(HERE, "app.py")}`, ending, runsFile],
  ]);
  const env = {
    ...spark.env,
    KUBECONFIG: cluster.insideKubeconfig,
    SPARK_LOCAL_IP: "127.0.0.1",
    NO_PROXY: KUBERNETES_SERVICE_ADDRESS,
  };
  await output(command, args, { env });
}
