import java.util.List;
import java.util.Map;

/**
 * What a ResourceManager is started with: its two files, its nodes, and whether it serves REST.
 *
 * @param nodes one node for each label
 * @param groups for applications, the nodes without a label: each a size and its {@code count}
 */
record Setup(
    String site, String scheduler, Map<String, Map<String, Long>> nodes, List<Map<String, Long>> groups, boolean rest) {}
