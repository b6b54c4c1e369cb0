import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;

/** Converts between Hadoop's Resource and the `resource` kind. */
final class Resources {
  static Resource toHadoop(Map<String, Long> amounts) {
    var others = new LinkedHashMap<>(amounts);
    long memory = others.remove("memory");
    int vCores = others.remove("vCores").intValue();
    return Resource.newInstance(memory, vCores, others);
  }

  /** Other types are listed only where they are not zero. */
  static Map<String, Long> fromHadoop(Resource resource) {
    var amounts = new LinkedHashMap<String, Long>();
    amounts.put("memory", resource.getMemorySize());
    amounts.put("vCores", (long) resource.getVirtualCores());
    ResourceInformation[] types = resource.getResources();
    for (int slot = 2; slot < types.length; slot++) {
      if (types[slot].getValue() != 0) amounts.put(types[slot].getName(), types[slot].getValue());
    }
    return amounts;
  }
}
