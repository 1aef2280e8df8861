"""The times that are reported for a kernel of known duration."""

from harness import TEST_PLUGINS, ProgramTest, answers, main_on_gpu
from sharing import alone

# What a launch and the timer may add, in µs. A batch of long calls has few to share the timer's
# part, `chained` subtracts it, and `host` adds the copy to the host.
OVERHEADS = {"chained": 2, "steady": 5, "hot": 5, "cold": 6, "dirty": 6, "host": 40}


@alone
class OnGpu(ProgramTest):
    backend = "cuda"

    def test_every_mode_gives_the_duration_and_a_launch(self):
        axes = ["--plugin", TEST_PLUGINS / "lingers.cu", "--strategies=lingers", "--sizes=1000"]
        for duration in 20, 1000:
            env = {"LINGER_US": str(duration)}
            rows = answers(self.sweep(*axes, "--modes=all", "--budget=0.1", env=env))
            times = {row["mode"]: float(row["time_us"]) for row in rows}
            self.assertEqual(times.keys(), OVERHEADS.keys())
            for mode, overhead in OVERHEADS.items():
                with self.subTest(mode, duration=duration):
                    # The GPU's clock may tick only once a microsecond.
                    self.assertGreater(times[mode], duration - 1, times)
                    self.assertLess(times[mode], duration + overhead, times)


if __name__ == "__main__":
    main_on_gpu()
