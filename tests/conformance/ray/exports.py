"""Runs the code that `print` writes on a live Ray, and reads back what Ray made of it."""

import json
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import ray
from ray.util import placement_group_table, remove_placement_group

JAR = Path(ray.__file__).parent / "jars" / "ray_dist.jar"
JAVA = """
%s
import io.ray.api.*;
import io.ray.api.function.RayFunc0;
import io.ray.api.options.*;
import io.ray.api.placementgroup.PlacementGroup;
import java.nio.file.*;
import java.util.*;

public class Exports {
  public static Boolean work() { return true; }

  public Boolean answer() { return true; }

  static boolean runs(BaseTaskOptions options) {
    if (options instanceof CallOptions task) {
      return (Boolean) Ray.internal().call((RayFunc0<Boolean>) Exports::work, new Object[0], task).get(120000);
    }
    ActorHandle<Exports> actor =
        Ray.internal().createActor((RayFunc0<Exports>) Exports::new, new Object[0], (ActorCreationOptions) options);
    boolean answered = actor.task(Exports::answer).remote().get(120000);
    actor.kill();
    return answered;
  }

  static Map<String, Object> readBack(PlacementGroup group, BaseTaskOptions options) {
    Map<String, Object> answer = new HashMap<>();
    if (group != null && group.wait(120)) {
      PlacementGroup stored = PlacementGroups.getPlacementGroup(group.getId());
      answer.put("group",
          Map.of("name", stored.getName(), "strategy", stored.getStrategy(), "bundles", stored.getBundles()));
    }
    if (options != null && runs(options)) {
      answer.put("resources", options.getResources());
    }
    if (group != null) PlacementGroups.removePlacementGroup(group.getId());
    return answer;
  }

  public static void main(String[] args) throws Exception {
    Ray.init();
    List<Object> answers = new ArrayList<>();
    %s
    Files.writeString(Path.of(args[0]), new com.google.gson.Gson().toJson(answers));
    Ray.shutdown();
  }
}
"""


def run_python(code: str) -> dict[str, object]:
    @ray.remote
    def held() -> dict[str, float]:
        return ray.get_runtime_context().get_assigned_resources()

    @ray.remote
    class Holder:
        def held(self) -> dict[str, float]:
            return ray.get_runtime_context().get_assigned_resources()

    calls, actors = [], []
    names = {
        "task": SimpleNamespace(options=lambda **options: calls.append(held.options(**options))),
        "Actor": SimpleNamespace(options=lambda **options: actors.append(Holder.options(**options))),
    }
    exec(code, names)
    group, answer = names.get("pg"), {}
    if group and group.wait(120):
        row = placement_group_table(group)
        answer["group"] = {"name": row["name"], "strategy": row["strategy"], "bundles": list(row["bundles"].values())}
    for call in calls:
        answer["resources"] = ray.get(call.remote(), timeout=120)
    for options in actors:
        actor = options.remote()
        answer["resources"] = ray.get(actor.held.remote(), timeout=120)
        ray.kill(actor)
    if group:
        remove_placement_group(group)
    return answer


def run_java(codes: list[str], address: str) -> list[object]:
    imports, blocks = set(), []
    for code in codes:
        imports.update(line for line in code.splitlines() if line.startswith("import "))
        body = "\n".join(line for line in code.splitlines() if not line.startswith("import "))
        made = [name if f" {name} = " in body else "null" for name in ("group", "options")]
        blocks.append(f"{{\n{body}\nanswers.add(readBack({', '.join(made)}));\n}}")
    with tempfile.TemporaryDirectory() as folder:
        source, answers = Path(folder, "Exports.java"), Path(folder, "answers.json")
        source.write_text(JAVA % ("\n".join(imports), "\n".join(blocks)))
        subprocess.run(["javac", "-proc:none", "-cp", JAR, source], check=True)
        settings = {"address": address, "node-ip": "127.0.0.1", "job.code-search-path": folder}
        flags = [f"-Dray.{key}={value}" for key, value in settings.items()]
        subprocess.run(["java", *flags, "-cp", f"{JAR}:{folder}", "Exports", answers], check=True)
        return json.loads(answers.read_text())
