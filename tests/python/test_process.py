"""Life in one process with threads, signals, forks and other libraries."""

import contextlib
import io
import itertools
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import prm
from package_support import OFFICE, QUERIES, PackageTest, support


class LongCalls(PackageTest):
    @classmethod
    def setUpClass(cls):
        cls.large = prm.build(np.zeros((100, 100)), nodes=10_000)

    def save_with_signal(self, number):
        """Another thread sends it during the call, which therefore cannot be holding the GIL."""

        def send():
            support.wait_until(self.temporaries)
            os.kill(os.getpid(), number)

        with ThreadPoolExecutor() as pool:
            pool.submit(send)
            self.large.save("large.h5")

    def test_ctrl_c_stops_the_work_and_leaves_no_file(self):
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        self.assertRaises(KeyboardInterrupt, self.save_with_signal, signal.SIGINT)
        self.assertEqual(self.files(), {})
        self.assertTrue(self.large.plan((0, 0), (9, 9)))

    def test_progress_goes_to_a_function_which_may_stop_the_work(self):
        heard = []
        prm.build(OFFICE, nodes=300, progress=lambda *news: heard.append(news))
        self.assertTrue(heard and all(stage and 0 <= share <= 1 for stage, share in heard))
        self.assertRaises(ZeroDivisionError, prm.build, OFFICE, progress=lambda *_: 1 / 0)
        for progress, shown in ((True, r"\rprm: \w+ \d+%.*\r +\r$"), (None, "^$")):
            with contextlib.redirect_stderr(io.StringIO()) as stderr:
                prm.build(OFFICE, nodes=300, progress=progress)
            self.assertRegex(stderr.getvalue(), shown)

    def test_notes_go_to_the_log(self):
        with self.assertLogs("prm") as log:
            prm.Map([[0, 1], [0, 0]], origin=(0, 0))
        self.assertIn("cells are 1 m; `resolution` sets it", log.output[0])


class Sharing(PackageTest):
    def test_threads_give_the_same_results(self):
        shared = prm.build(OFFICE, nodes=20)

        def job(seed):
            prm.build(support.scattered_map(seed), nodes=100).save(f"{seed}.h5")
            lengths = [shared.plan(*QUERIES[seed % 2]).length for _ in range(20)]
            return prm.load(f"{seed}.h5").N, lengths, shared.matrix(QUERIES[0])

        with ThreadPoolExecutor(4) as pool:
            np.testing.assert_equal([*pool.map(job, range(12))], [*map(job, range(12))])

    def test_workers_use_a_roadmap_that_they_inherit_or_are_sent(self):
        self.script(f"""
            import multiprocessing, warnings
            import prm

            def lengths(roadmap):
                roadmap = roadmap or inherited
                starts, goals = zip(*{QUERIES} * 70)
                prm.build(roadmap.map, nodes=100, threads=3)
                one = roadmap.plan(starts[0], goals[0])
                return [one.length, *roadmap.plan_many(starts, goals).lengths]

            def drop(_):
                global inherited
                inherited = None

            if __name__ == "__main__":
                warnings.simplefilter("ignore", DeprecationWarning)
                inherited = prm.build({str(OFFICE)!r}, nodes=100, threads=3)
                for _ in range(130):  # The last of them start a thread that builds the index.
                    inherited.plan(*{QUERIES[0]})
                with multiprocessing.get_context("fork").Pool(2) as pool:
                    assert pool.map(lengths, [None] * 3) == [lengths(None)] * 3
                with multiprocessing.get_context("fork").Pool(1) as pool:
                    pool.map(drop, [0])
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    assert pool.map(lengths, [inherited]) == [lengths(None)]
            """)

    def test_the_program_may_end_while_a_daemon_thread_is_inside(self):
        for job in (
            "roadmap.plan((3, 12), (37, 2.5))",
            "roadmap.plan((3, 12), (37, 2.5), smooth=True, clearance=0.3)",
            "prm.build(roadmap.map, nodes=3000, progress=lambda *news: sum(range(10**6)))",
            "prm.build(roadmap.map, nodes=3000).save('large.h5')",
            "with contextlib.suppress(ValueError): roadmap.plan((3, 12), (37, 2.5), step=-1)",
        ):
            self.script(f"""
                import contextlib, threading, time
                import prm

                class SlowToGo:
                    def __del__(self, sleep=time.sleep):
                        sleep(0.2)  # The threads get their turn while Python ends.

                def work():
                    while True:
                        {job}
                        has_worked.set()

                roadmap = prm.build({str(OFFICE)!r}, nodes=20)
                has_worked = threading.Event()
                for _ in range(2):
                    threading.Thread(target=work, daemon=True).start()
                has_worked.wait()
                contextlib.last_to_go = SlowToGo()
                """)
            self.assertEqual(self.temporaries(), [])

    def test_other_libraries_work_whichever_comes_first(self):
        for order in ("prm, h5py, scipy.sparse, rasterio", "rasterio, scipy.sparse, h5py, prm"):
            self.script(f"""
                import {order}
                roadmap = prm.build({str(OFFICE)!r}, nodes=20)
                roadmap.save("file.h5")
                with h5py.File("file.h5") as file:
                    assert (file["N"][()] == prm.load("file.h5").N).all()
                place = rasterio.Affine(2, 0, 0, 0, -2, 0)
                with rasterio.open("N.tif", "w", "GTiff", 27, 27, 1, None, place, "uint8") as image:
                    image.write(roadmap.N, 1)
                assert (prm.Map(rasterio.open("N.tif").read(1)).cells == roadmap.N).all()
                assert scipy.sparse.issparse(roadmap.graph)
                """)

    def test_the_systems_h5py_shares_its_library(self):
        python = "/usr/bin/python3"
        if subprocess.run([python, "-c", "import h5py, prm"], capture_output=True).returncode:
            self.skipTest(f"{python} lacks h5py, or the module is for another Python")
        for order in itertools.permutations(("prm", "h5py")):
            code = f"""
                import {", ".join(order)}, ctypes
                with h5py.File({str(OFFICE)!r}) as file:
                    assert (prm.Map.load(file.filename).cells == file["occupancy"][()]).all()
                plugins = ctypes.c_uint()
                ctypes.CDLL(h5py.defs.__file__).H5PLget_loading_state(ctypes.byref(plugins))
                assert plugins.value != 0
                """
            self.script(code, python)
