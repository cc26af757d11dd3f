"""pyxrt, on the slots' test kernels."""

import gc
import os
import unittest

import numpy
import pyxrt

TO_DEVICE, FROM_DEVICE, *_ = pyxrt.xclBOSyncDirection
WORDS = 64
WRITES_NULL = 3


class Pyxrt(unittest.TestCase):
    def setUp(self):
        self.device = pyxrt.device(0)
        self.uuid = self.device.load_xclbin(os.environ["IMAGE"])

    def counting(self):
        buffer = pyxrt.bo(self.device, 4 * WORDS, pyxrt.bo.normal, 0)
        buffer.write(numpy.arange(WORDS, dtype=numpy.uint32), 0)
        buffer.sync(TO_DEVICE, buffer.size(), 0)
        return buffer

    def test_a_kernel_adds(self):
        vadd = pyxrt.kernel(self.device, self.uuid, "vadd", pyxrt.kernel.shared)
        result = self.counting()
        state = vadd(self.counting(), self.counting(), result, numpy.int64(WORDS)).wait()
        self.assertEqual(state, pyxrt.ert_cmd_state.ERT_CMD_STATE_COMPLETED)
        self.assertEqual(result.read(4, 12).view(numpy.uint32)[0], 3)
        result.sync(FROM_DEVICE)
        view = pyxrt.bo(result, 8, 12).map()
        del result
        gc.collect()
        self.assertEqual(view.cast("I").tolist(), [6, 8])

    def test_a_list_runs_in_a_context(self):
        context = pyxrt.hw_context(self.device, pyxrt.xclbin(os.environ["IMAGE"]))
        data, runs = self.counting(), pyxrt.runlist(context)
        for _ in range(2):
            run = pyxrt.run(pyxrt.kernel(context, "vadd"))
            for index, value in enumerate((data, data, data, WORDS)):
                run.set_arg(index, value)
            runs.add(run)
        runs.execute()
        runs.wait()
        data.sync(FROM_DEVICE)
        self.assertEqual(data.map().cast("I").tolist(), list(range(0, 4 * WORDS, 4)))

    def test_an_xclbin_and_a_device_describe_themselves(self):
        xclbin = pyxrt.xclbin(os.environ["IMAGE"])
        self.assertEqual(xclbin.get_uuid().to_string(), self.device.get_xclbin_uuid().to_string())
        self.assertEqual([k.get_num_args() for k in xclbin.get_kernels() if k.get_name() == "broken"], [2])
        bank = xclbin.get_mems()[pyxrt.kernel(self.device, self.uuid, "feed").group_id(0)]
        self.assertEqual((bank.get_tag(), bank.get_used()), ("DDR[1]", True))
        self.assertEqual(pyxrt.device("0000:01:00.0").get_info(pyxrt.xrt_info_device.bdf), "0000:01:00.0")
        self.assertEqual(self.device.get_info(pyxrt.xrt_info_device.name), "Weft simulator")

    def test_failures_have_names(self):
        run = pyxrt.kernel(self.device, self.uuid, "broken")(self.counting(), WRITES_NULL)
        self.assertRaisesRegex(RuntimeError, "kernel broken", run.wait2)
        self.assertRaisesRegex(RuntimeError, "no device", pyxrt.device, 5)
        self.assertRaisesRegex(AttributeError, "does not support pyxrt.graph", lambda: pyxrt.graph)


if __name__ == "__main__":
    unittest.main()
