import java.util.Map;

/** What a ResourceManager is started with: its two files, a node for each label, and whether it serves REST. */
record Setup(String site, String scheduler, Map<String, Map<String, Long>> nodes, boolean rest) {}
