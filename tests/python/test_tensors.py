"""Arrays that come and go through DLPack. Those on the GPU need PyTorch and CuPy."""

import gc
import multiprocessing
import os
import unittest
import warnings

import numpy as np
import prm
from numpy.testing import assert_array_equal

TYPES = "bool int8 uint8 int16 int32 int64 float16 float32 float64".split()
BUSY_TICKS = 200_000_000


def site(shape=(70, 131), seed=0):
    """Free, blocked and unknown cells."""
    return np.random.default_rng(seed).choice([0, 1, -1], shape, p=[0.97, 0.02, 0.01])


def read(cells, **options):
    """The map's cells and what was said of them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return prm.Map(cells, **options).cells, [str(warning.message) for warning in caught]


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnHost(unittest.TestCase):
    def test_any_dlpack_array_is_a_map(self):
        np.testing.assert_equal(read(OnlyDlpack(site())), (site(), []))

    def test_a_3d_tensor_is_a_volume_without_a_word_only_if_that_is_said(self):
        batch = OnlyDlpack(site((4, 30, 30)))
        self.assertRegex(*read(batch, resolution=0.1)[1], "stack of 4 maps.*axes")
        for options in ({"axes": "zyx"}, {"resolution": (1, 1, 2)}):
            self.assertEqual(read(batch, **options)[1], [])
        self.assertEqual(read(OnlyDlpack(site((1, 1, 30, 30))))[1], [])

    def test_the_device_is_the_cpu_or_cuda(self):
        roadmap = prm.build(site(), nodes=20, backend="cpu")
        np.testing.assert_equal(roadmap.matrices(), (roadmap.D, roadmap.N))
        self.assertRaisesRegex(prm.ArgumentError, "CUDA_VISIBLE", roadmap.matrices, "cuda:1")


class OnGpu(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        try:
            import cupy
            import torch

            prm.build(site(), nodes=1, backend="cuda")
        except (ImportError, RuntimeError) as error:
            if os.environ.get("PRM_REQUIRE_GPU") == "1" and isinstance(error, RuntimeError):
                raise
            raise unittest.SkipTest(str(error)) from error
        cls.torch, cls.cupy = torch, cupy

    def on_gpu(self, cells):
        return self.torch.from_numpy(cells).cuda(), self.cupy.asarray(cells)

    def test_every_type_and_rule_reads_as_on_the_host(self):
        odd = np.random.default_rng(1).choice([0, 0.1, 0.5, 1, 7, -1, -2.5, np.nan], (9, 200))
        rules = [{}, {"threshold": 0.1}, {"threshold": 0.5}, {"threshold": -0.5}, {"free_value": 1}]
        for kind in TYPES:
            for cells in (
                site().astype(kind),
                (odd if "float" in kind else np.nan_to_num(odd).astype(int)).astype(kind),
            ):
                for rule in rules:
                    for tensor in self.on_gpu(cells):
                        np.testing.assert_equal(read(tensor, **rule), read(cells, **rule), kind)
        for kind in ("uint16", "uint32", "uint64"):
            cells = site().astype(kind)
            np.testing.assert_equal(read(self.cupy.asarray(cells)), read(cells))

    def test_views_and_axes_read_as_on_the_host(self):
        cells = site((5, 40, 70)).astype(np.float32)
        views = [
            lambda a: a,
            lambda a: a.swapaxes(0, 2),
            lambda a: a.swapaxes(1, 2),
            lambda a: a[1:, 3::2, 1:66],
            lambda a: a[None],
        ]
        for tensor in self.on_gpu(cells):
            for view in views:
                for axes in ("zyx", "xyz", "yzx"):
                    np.testing.assert_equal(
                        read(view(tensor), axes=axes), read(view(cells), axes=axes)
                    )
            np.testing.assert_equal(read(tensor[2].T), read(cells[2].T))
        np.testing.assert_equal(
            read(self.cupy.asarray(cells)[0, ::-1, ::-1]), read(cells[0, ::-1, ::-1])
        )

    def test_a_batch_gets_a_warning_and_what_is_no_map_is_refused(self):
        for shape in ((4, 30, 30), (4, 1, 30, 30)):
            for tensor in self.on_gpu(site(shape)):
                self.assertRegex(*read(tensor)[1], "stack of 4 maps")
        torch = self.torch
        for tensor, cause in (
            (torch.zeros(2, 3, 9, 9), "not 2D or 3D"),
            (torch.zeros(9), "not 2D or 3D"),
            (torch.zeros(0, 9), ""),
            (torch.zeros(9, 9, dtype=torch.bfloat16), "convert"),
            (torch.zeros(9, 9, dtype=torch.complex64), "convert"),
            (torch.zeros(9, 9, requires_grad=True), "detach"),
        ):
            self.assertRaisesRegex(ValueError, cause, prm.Map, tensor.cuda())

    def test_a_map_is_read_after_what_the_current_stream_has_queued(self):
        torch, cupy, cells = self.torch, self.cupy, site()
        source, own = self.on_gpu(cells)
        tensor, array = torch.zeros_like(source), cupy.zeros_like(own)
        cupy.copyto(cupy.empty_like(own), own)  # Loading a kernel would wait for all streams.
        prm.Map(source)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(BUSY_TICKS)
            assert_array_equal(prm.Map(tensor.copy_(source)).cells, cells)
        with cupy.cuda.Stream(non_blocking=True) as stream:
            with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
                torch.cuda._sleep(BUSY_TICKS)
            cupy.copyto(array, own)
            assert_array_equal(prm.Map(array).cells, cells)

    def test_matrices_on_the_gpu_have_the_hosts_bits(self):
        tensor = self.on_gpu(site())[0]
        built = prm.build(tensor, resolution=0.3, nodes=333, robot_radius=0.1)
        shifted = built.nodes + np.outer(np.arange(333) % 3, (0.011, 0.017, 0))
        for roadmap in (
            built,
            built.update(block=[(5, 5, 9, 9)], patches=[(tensor[:9, :9], (3, 3))]),
            built.update(map=tensor.flip(0)),
            prm.build(tensor, resolution=0.3, nodes_from=shifted, backend="cpu"),
        ):
            points = roadmap.nodes[:50]
            found = (
                *roadmap.matrices(device="cuda"),
                roadmap.matrix(self.on_gpu(points.copy())[0], device="cuda"),
            )
            for lent, expected in zip(
                found, (roadmap.D, roadmap.N, roadmap.matrix(points)), strict=True
            ):
                taken, shared = self.torch.from_dlpack(lent), self.cupy.from_dlpack(lent)
                self.assertEqual((taken.device.type, taken.data_ptr()), ("cuda", shared.data.ptr))
                assert_array_equal(taken.cpu().numpy(), expected, strict=True)
        self.assertEqual(self.torch.from_dlpack(built.matrix([], device="cuda")).shape, (0, 0))

    def test_a_vehicles_matrices_on_the_gpu_have_the_hosts_bits(self):
        roadmap = prm.build(
            site(), resolution=0.3, nodes=300, footprint="0.5x0.3", turning_radius=1
        )
        for lent, expected in zip(roadmap.matrices("cuda"), roadmap.matrices(), strict=True):
            assert_array_equal(self.torch.from_dlpack(lent).cpu().numpy(), expected, strict=True)

    def test_a_forked_worker_uses_host_tensors_and_what_its_parent_has_on_the_gpu(self):
        cells = site()
        roadmap = prm.build(self.on_gpu(cells)[0], nodes=50)
        self.assertRaisesRegex(TypeError, "from_dlpack", np.asarray, roadmap.matrices("cuda")[0])

        def work():
            own = prm.build(self.torch.from_numpy(cells), nodes=50)
            assert_array_equal(roadmap.N, own.N)
            assert_array_equal(roadmap.map.cells, cells)

        worker = multiprocessing.get_context("fork").Process(target=work)
        worker.start()
        worker.join()
        self.assertEqual(worker.exitcode, 0)

    def test_a_matrix_lives_until_the_work_on_it_is_done_and_no_longer(self):
        torch = self.torch
        roadmap, other = (prm.build(site(seed=seed), nodes=3000) for seed in (1, 2))
        with torch.cuda.stream(torch.cuda.Stream()):
            D = torch.from_dlpack(roadmap.matrices("cuda")[0])
            copy = torch.empty_like(D)
            torch.cuda._sleep(BUSY_TICKS)
            copy.copy_(D)
            del D
            gc.collect()
            kept = [other.matrices("cuda") for _ in range(2)]
            assert_array_equal(copy.cpu().numpy(), roadmap.D)
        del kept
        before = torch.cuda.mem_get_info()[0]
        for _ in range(100):
            torch.from_dlpack(roadmap.matrices("cuda")[0])
        self.assertLess(before - torch.cuda.mem_get_info()[0], 2**30)
