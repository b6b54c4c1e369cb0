import ray
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy


@ray.remote
def work():
    return 1


ray.init()
group = ray.util.placement_group([{"CPU": 1}])
ray.get(group.ready())
ray.util.remove_placement_group(group)
ray.get(work.options(scheduling_strategy=PlacementGroupSchedulingStrategy(group)).remote())
