import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;

/** Builds a roadmap of a map file, reads N, and saves it: java Build.java MAP ROADMAP.h5 */
public class Build {
  public interface Prm extends Library {
    String prm_last_error();
    int prm_options_create(PointerByReference options);
    int prm_options_set(Pointer options, String key, String value);
    int prm_context_create(Pointer options, PointerByReference context);
    int prm_map_load(Pointer context, String path, Pointer options, PointerByReference map);
    int prm_build(Pointer context, Pointer map, Pointer options, PointerByReference roadmap);
    long prm_roadmap_node_count(Pointer roadmap);
    int prm_roadmap_matrices(Pointer roadmap, long firstRow, long rowCount, float[] d, byte[] n);
    int prm_roadmap_save(Pointer roadmap, String path);
    void prm_roadmap_destroy(Pointer roadmap);
    void prm_map_destroy(Pointer map);
    void prm_context_destroy(Pointer context);
    void prm_options_destroy(Pointer options);
  }

  static final Prm prm = Native.load(System.getenv().getOrDefault("PRM_LIBRARY", "prm"), Prm.class);

  static void check(int status) {
    if (status != 0) throw new IllegalStateException(prm.prm_last_error());
  }

  public static void main(String[] args) {
    var options = new PointerByReference();
    var context = new PointerByReference();
    var map = new PointerByReference();
    var roadmap = new PointerByReference();
    try {
      check(prm.prm_options_create(options));
      check(prm.prm_options_set(options.getValue(), "nodes", "300"));
      check(prm.prm_context_create(options.getValue(), context));
      check(prm.prm_map_load(context.getValue(), args[0], options.getValue(), map));
      check(prm.prm_build(context.getValue(), map.getValue(), options.getValue(), roadmap));

      int n = (int) prm.prm_roadmap_node_count(roadmap.getValue());
      byte[] collisions = new byte[n * n];
      check(prm.prm_roadmap_matrices(roadmap.getValue(), 0, n, null, collisions));
      int colliding = 0;
      for (byte collides : collisions) colliding += collides;
      check(prm.prm_roadmap_save(roadmap.getValue(), args[1]));
      System.out.println(n + " nodes, " + colliding / 2 + " pairs collide");
    } finally {
      prm.prm_roadmap_destroy(roadmap.getValue());
      prm.prm_map_destroy(map.getValue());
      prm.prm_context_destroy(context.getValue());
      prm.prm_options_destroy(options.getValue());
    }
  }
}
