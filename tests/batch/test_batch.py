"""`prm batch`: which maps it takes, what it writes, shards and resuming."""

import re
import shutil
import subprocess
from pathlib import Path

import h5py
from batch_support import BatchTest, support

BATCH = "batch maps --out-dir out --nodes 30"


class Batch(BatchTest):
    def test_each_output_is_what_build_gives(self):
        self.write_maps("maps/a.h5", "maps/b.v2.h5")
        self.write_map(
            "maps/c.h5",
            support.scattered_map(9, (3, 20, 70)),
            0.5,
            waypoints=[[1, 1, 0], [9, 2, 0]],
        )
        flags = "--nodes 30 --seed 4 --store both --origin -1,-1,-0.25"
        text = self.prm(f"batch maps --out-dir out {flags} --profile --verify").stdout
        self.assertEqual(self.outputs(), ["a.h5", "b.v2.h5", "c.h5"])
        for line in self.report():
            built = self.json(f"build {line['map']} -o single.h5 {flags}")
            self.assert_same_datasets(line["output"], "single.h5")
            for key in ("status", "nodes", "edges", "components", "backend"):
                self.assertEqual(line[key], built[key])
            self.assertEqual(line["profile"][0]["stage"], "read")
            self.assertEqual(line["verification"]["against"], "plain walk")
            self.assertRegex(text, rf"{line['map']} +ok +{line['nodes']} ")
        self.assertIn("3 ok, 0 skipped, 0 failed", text)

    def test_maps_built_at_once_give_the_outputs_and_the_report_of_one_at_a_time(self):
        self.write_maps(*(f"maps/{name}.h5" for name in "abdeghij"))
        self.write_map("maps/c.h5", [[1, 1], [1, 1]])
        too_many_to_share = [[x / 20, 1, 0] for x in range(70)]
        self.write_map("maps/f.h5", support.scattered_map(9), waypoints=too_many_to_share)
        self.prm("batch maps --out-dir alone --nodes 50 --threads 1", 1)
        self.prm("batch maps --out-dir out --nodes 50 --threads 16", 1)
        self.assertEqual(self.statuses(), ["ok", "ok", "failed"] + ["ok"] * 7)
        alone = self.report("alone/report-0-of-1.jsonl")
        for line, expected in zip(self.report(), alone, strict=True):
            for key in ("map", "nodes", "edges", "warnings", "error"):
                self.assertEqual(line[key], expected[key])
            if line["status"] == "ok":
                self.assert_same_datasets(line["output"], expected["output"])

    def test_a_folder_keeps_its_paths_and_what_is_no_map_is_passed_over(self):
        self.write_maps("maps/a.h5", "maps/floor 2/a.h5", "maps/.hidden.h5")
        self.write_ros_map("maps/ros/depot")
        self.write("maps/README.md", "Write maps as:\n\nimage: a.pgm\nresolution: 0.05\n")
        self.path("maps/ros/up").symlink_to("..")
        self.prm("build maps/a.h5 -o maps/roadmap.h5 --nodes 5")
        self.prm(BATCH)
        self.assertEqual(self.outputs(), ["a.h5", "floor 2/a.h5", "ros/depot.h5"])

        self.prm("batch maps/ros/depot.pgm maps/ros/depot.yaml --out-dir out")
        self.assertEqual([line["map"] for line in self.report()], ["maps/ros/depot.yaml"])

    def test_a_bare_image_in_a_folder_is_a_map_only_with_a_resolution(self):
        self.write_ros_map("pictures/site")
        self.write("pictures/sketch.pgm", "P2 2 1 255\n255 255\n")
        result = self.prm("batch pictures --out-dir out --json")
        self.assertIn("sketch.pgm is passed over", result.stderr)
        self.assertFalse(self.path("out/sketch.h5").exists())
        self.assertEqual(self.json("batch pictures --out-dir out --resolution 1")["ok"], 2)

    def test_outputs_below_the_maps_are_not_taken_for_maps(self):
        self.write_maps("a.h5")
        self.write("out/a.h5", "what a crash left")
        self.assertEqual(self.json("batch . --out-dir out --nodes 5")["maps"], 1)

    def test_a_list_file(self):
        self.write_maps("lists/beside.h5", "here.h5", "far/away.h5", "more/inside.h5")
        text = f'# Maps\r\nbeside.h5\r\n\r\n here.h5 \r\n"{self.folder}/far/away.h5"\r\nmore'
        self.write("lists/maps.txt", text, "utf-16")
        self.prm("batch lists/maps.txt here.h5 --out-dir out --nodes 5")
        self.assertEqual(self.outputs(), ["away.h5", "beside.h5", "here.h5", "inside.h5"])

        self.write_maps("lists/here.h5")
        self.refused("batch lists/maps.txt --out-dir out", 3, "line 4", "lists/here.h5")

    def test_a_config_file_serves_a_batch(self):
        self.write_maps("maps/a.h5")
        for extra, nodes in {"": 6, "[batch]\nnodes = 7\n": 7}.items():
            self.write("prm.toml", f'out-dir = "out"\nnodes = 5\n{extra}[build]\nnodes = 6\n')
            self.prm("batch maps --config prm.toml")
            self.assertEqual(self.report()[0]["nodes"], nodes)

    def test_bad_maps_are_recorded_and_the_rest_go_on(self):
        self.write_maps("maps/a.h5", "maps/z.h5")
        self.path("maps/cut.h5").write_bytes(self.path("maps/a.h5").read_bytes()[:900])
        self.write_map("maps/solid.h5", [[1, 1], [1, 1]])
        summary = self.json(f"{BATCH} maps/missing.h5", 1)
        self.assertEqual((summary["ok"], summary["failed"]), (2, 3))
        self.assertEqual(self.statuses(), ["ok", "failed", "failed", "failed", "ok"])
        for line in self.report()[1:4]:
            self.assertIn(line["map"], line["error"])
        self.assertEqual(self.outputs(), ["a.h5", "z.h5"])

    def test_what_is_refused_before_any_work(self):
        self.write_maps("maps/a.h5", "maps/b.h5", "other/b.h5")
        self.path("empty").mkdir()
        self.refused("batch maps other --out-dir out", 2, "maps/b.h5", "other/b.h5")
        self.refused("batch maps other --out-dir out --shard 0/3", 2, "out/b.h5")
        self.refused("batch maps --out-dir maps", 2, "is the input")
        self.refused("batch maps", 2, "--out-dir")
        self.refused("batch empty --out-dir out", 3, "no map")
        self.refused("batch missing.txt --out-dir out", 3, "missing.txt")
        self.refused(f"{BATCH} --waypoints missing.csv", 3, "missing.csv")
        self.refused(f"{BATCH} --backend cuda", 5, "cuda")
        self.refused(f"{BATCH} --timeout -1", 2, "--timeout")
        for shard in ("2/2", "0/0", "1", "-1/2", "a/b"):
            self.refused(f"{BATCH} --shard {shard}", 2, "--shard")
        self.assertFalse(self.path("out").exists())

    def test_shards_split_the_byte_sorted_list_and_share_a_folder(self):
        self.write_maps(*(f"maps/{stem}.h5" for stem in ("a/b", "a-b", "B", "é", "z")))
        for shard in [self.start(f"{BATCH} --shard {i}/2") for i in range(2)]:
            self.end(shard)
        shares = [self.report(f"out/report-{i}-of-2.jsonl") for i in range(2)]
        self.assertEqual(
            [[line["map"][5:-3] for line in share] for share in shares],
            [["B", "a/b", "é"], ["a-b", "z"]],
        )
        self.assertEqual(len(self.outputs()), 5)
        self.assertEqual(self.json(f"{BATCH} --shard 8/9")["maps"], 0)

    def test_resume_redoes_exactly_what_changed_or_is_damaged(self):
        self.write_maps(*(f"maps/{stem}.h5" for stem in "abcdef"))
        self.prm(BATCH)
        shutil.copytree(self.path("out"), self.path("first"))
        kept = self.path("out/a.h5").stat()
        self.write_map("maps/b.h5", support.scattered_map(99))
        self.write_map("maps/c.h5", support.scattered_map(2), waypoints=[[3, 3, 0]])
        self.path("out/d.h5").write_bytes(self.path("out/d.h5").read_bytes()[:-100])
        with h5py.File(self.path("out/e.h5"), "r+") as file:
            file["D"][29, 3] += 1
        self.path("out/f.h5").unlink()

        self.prm(f"{BATCH} --resume --threads 1 --memory-limit 64M")
        self.assertEqual(self.statuses(), ["skipped"] + ["ok"] * 5)
        self.assertEqual(self.path("out/a.h5").stat().st_ino, kept.st_ino)
        self.assertEqual(
            self.report()[0]["edges"], self.report("first/report-0-of-1.jsonl")[0]["edges"]
        )
        for stem in "def":
            self.assert_same_datasets(f"out/{stem}.h5", f"first/{stem}.h5")

    def test_resume_compares_settings_and_given_nodes(self):
        self.write_map("maps/a.h5", support.door_map())
        self.write("one.csv", "1,1\n2,2\n")
        self.write("other.csv", "2,2\n1,1\n")
        for flags in (
            "--nodes 2",
            "--nodes 2 --nodes-from one.csv",
            "--nodes 2 --nodes-from other.csv",
            "--nodes 2",
            "--nodes 2 --robot-radius 0.1",
            "--nodes 2 --robot-radius 0.1 --resolution 2",
            "--preset shortest --waypoints one.csv",
            "--preset shortest --waypoints other.csv",
        ):
            for expected in ("ok", "skipped"):
                self.prm(f"batch maps --out-dir out --resume {flags}")
                self.assertEqual(self.statuses(), [expected], flags)

    def stall_last_map(self):
        self.write_ros_map("last")
        self.write("maps/z.yaml", self.path("last.yaml").read_text().replace("last", "../last"))
        return self.stall("last.pgm")

    def test_memory_does_not_grow_with_the_maps_built(self):
        if re.search(rb"__[at]san_init", support.EXECUTABLE.read_bytes()):
            self.skipTest("a sanitizer keeps freed memory")
        self.write_map("map.h5", support.scattered_map(0, (20, 20)))
        for i in range(600):
            shutil.copy(self.path("map.h5"), self.path(f"maps/{i}.h5"))
        image = self.stall_last_map()
        batch = self.start(f"{BATCH} --quiet")

        def kibibytes_after(count):
            support.wait_until(lambda: len(self.report()) >= count)
            status = Path(f"/proc/{batch.pid}/status").read_text()
            return int(re.search(r"VmRSS:\s*(\d+)", status)[1])

        early = kibibytes_after(50)
        self.assertLess(kibibytes_after(600) - early, 4 * 550)
        image.close()
        self.end(batch)

    def test_a_slow_map_holds_back_none_that_were_built_side_by_side(self):
        self.write_maps("maps/a.h5", "maps/b.h5", "maps/c.h5")
        image = self.stall_last_map()
        batch = self.start(f"{BATCH} --threads 16")
        support.wait_until(lambda: len(self.report()) >= 3)
        self.assertEqual(self.outputs(), ["a.h5", "b.h5", "c.h5"])
        with self.assertRaises(subprocess.TimeoutExpired):
            batch.wait(1)
        image.close()
        self.end(batch)

    def test_the_gpu_gives_the_bits_of_the_cpu(self):
        if not support.has_gpu():
            self.skipTest("no GPU")
        self.write_maps(*(f"maps/{i}.h5" for i in range(12)))
        self.prm("batch maps --out-dir cpu --nodes 300 --backend cpu")
        self.prm("batch maps --out-dir out --nodes 300", env={})
        self.assertEqual([line["backend"] for line in self.report()], ["cuda"] * 12)
        for name in self.outputs():
            self.assert_same_datasets(f"out/{name}", f"cpu/{name}")
